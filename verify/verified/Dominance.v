(* The rule [prefer]. *)
From Lpmap Require Export Moves.

Record preference := { subject : nat; better : nat; worse : nat }.

Definition by_subject : list preference -> tree preference :=
  fold_right (fun r => put (index (subject r)) (Some r)) Empty.

Lemma by_subject_get all v r : NoDup (map subject all) ->
  get (index v) (by_subject all) = Some r <-> In r all /\ subject r = v.
Proof.
  induction all as [|first all IH]; simpl; [now rewrite get_empty|].
  intros [fresh ?]%NoDup_cons_iff. look_up; [|intuition congruence].
  split; [intros [= ->]; auto|]. intros [[->|?%(in_map subject)] ?]; congruence.
Qed.

Section Saving.
  Context (p : problem) (chosen : tree preference).

  Definition improved (x : labeling) : labeling := fun v =>
    match get (index v) chosen with
    | Some r => if x v =? worse r then better r else x v
    | None => x v
    end.

  Definition is_shared (v : nat) (t : term) : bool :=
    existsb (fun u => negb (u =? v) && has (index u) chosen) (variables t).

  (* A term's entries with the worse label, and what each becomes. *)
  Definition before (r : preference) (t : term) : table :=
    restrict (axes_of p (variables t)) (pin (subject r) (worse r) (entries t)).
  Definition after (r : preference) (t : term) : table :=
    if is_shared (subject r) t
    then pin (subject r) (worse r)
           (tabulate (axes_of p (variables t)) (fun y => entry (entries t) (improved y)) (fun _ =>
             0))
    else restrict (axes_of p (variables t)) (pin (subject r) (better r) (entries t)).

  (* Each listed variable of a shared term counts it, so none of them may count a gain. *)
  Definition saving (r : preference) (t : term) : cost :=
    if member (subject r) (variables t) then
      let saved := least (subtract (before r t) (after r t)) in
      if is_shared (subject r) t then lesser zero saved else saved
    else zero.

  Definition stays_finite (r : preference) (t : term) : bool :=
    let where_forbidden :=
      transform (fun c => if is_finite c then Infinite else zero) (after r t) in
    negb (is_finite (least (add (before r t) where_forbidden))).

  Definition dominates (r : preference) : bool :=
    let its := select (terms_with p (subject r)) (terms p) in
    forallb (stays_finite r) (values its) && at_most zero (total (saving r) its).

  Context (x : labeling) (ok : tidy p) (left : within p x).

  Definition applies (r : preference) :=
    get (index (subject r)) chosen = Some r /\ x (subject r) = worse r.

  Lemma entry_before r t :
    over (variables t) (entries t) -> applies r -> entry (before r t) x = entry (entries t) x.
  Proof.
    intros ? [_ has_worse]. unfold before.
    rewrite entry_restrict, entry_pin by eauto using axes_fit.
    eapply entry_agrees; eauto. intros v _. unfold relabel.
    destruct (Nat.eqb_spec v (subject r)); congruence.
  Qed.

  Lemma entry_after r t :
    over (variables t) (entries t) -> applies r ->
      entry (after r t) x = entry (entries t) (improved x).
  Proof.
    intros covered [listed has_worse]. unfold after. destruct (is_shared _ _) eqn:shared.
    - rewrite entry_pin, (entry_agrees (variables t) _ _ x).
      + apply (entry_tabulate (variables t) (fun y => entry (entries t) (improved y)));
          eauto using axes_fit.
        * intros y agree. eapply entry_agrees; eauto. intros v ?. unfold improved.
          now rewrite agree.
        * unfold axes_of. rewrite map_map, map_id. auto.
      + apply over_tabulate, axes_variables.
      + intros v _. unfold relabel. destruct (Nat.eqb_spec v (subject r)); congruence.
    - rewrite entry_restrict, entry_pin by eauto using axes_fit. eapply entry_agrees; eauto.
      intros v ?. unfold relabel, improved. destruct (Nat.eqb_spec v (subject r)) as [->|].
      + now rewrite listed, has_worse, Nat.eqb_refl.
      + destruct (get (index v) chosen) eqn:also; auto. apply not_true_iff_false in shared.
        destruct shared.
        apply existsb_exists. exists v. unfold has. rewrite also. split; auto. lia.
  Qed.

  Lemma saving_holds r t :
    over (variables t) (entries t) -> applies r -> In (subject r) (variables t) ->
    stays_finite r t = true -> entry (entries t) (improved x) ⊕ saving r t ≤ entry (entries t) x.
  Proof.
    unfold saving, stays_finite. intros ? ? ->%member_in. set (forbidden := add _ _).
    pose proof (least_bounds forbidden x) as safe.
    pose proof (least_bounds (subtract (before r t) (after r t)) x) as saved.
    unfold forbidden at 2 in safe.
    rewrite entry_subtract, entry_add, entry_transform, entry_before,
      entry_after in * by assumption.
    revert safe saved. generalize (least forbidden). clear. unfold negb. intros. costs.
  Qed.

  Lemma shared_saving r other t : applies other -> In (subject other) (variables t) ->
    subject other <> subject r -> saving r t ≤ zero.
  Proof.
    intros [listed _] ? ?. unfold saving. destruct (member _ _); auto.
    replace (is_shared (subject r) t) with true; auto.
    symmetry. apply existsb_exists. exists (subject other). unfold has. rewrite listed. split; auto.
    lia.
  Qed.

  Definition savings (acting : list preference) (t : term) : cost :=
    fold_right (fun r => plus (saving r t)) zero acting.

  Lemma savings_at_most_zero acting t :
    (forall r, In r acting -> saving r t ≤ zero) -> savings acting t ≤ zero.
  Proof. induction acting; simpl; auto. intro. apply (plus_monotone _ zero _ zero); auto. Qed.

  (* One preference that acts on the term pays for its change, and the others count no gain. *)
  Lemma savings_hold acting t : over (variables t) (entries t) -> NoDup (map subject acting) ->
    (forall r, In r acting ->
      applies r /\ (In (subject r) (variables t) -> stays_finite r t = true)) ->
    (forall v, improved x v = x v \/ In v (map subject acting)) ->
    entry (entries t) (improved x) ⊕ savings acting t ≤ entry (entries t) x.
  Proof.
    intros covered distinct each complete.
    destruct (find (fun r => member (subject r) (variables t)) acting) as [r|] eqn:found.
    - apply find_some in found as [listed ?%member_in]. destruct (each r listed) as [? safe].
      eapply at_most_trans; [|apply (saving_holds r); auto]. apply plus_monotone; auto.
      apply in_split in listed as (first & last & ->). rewrite map_app in distinct.
      apply NoDup_remove_2 in distinct. rewrite <- map_app in distinct.
      assert (others : savings (first ++ last) t ≤ zero).
      { apply savings_at_most_zero. intros other ?%(in_map subject).
        apply (shared_saving _ r); congruence. }
      assert (savings (first ++ r :: last) t = saving r t ⊕ savings (first ++ last) t) as ->.
      { clear. induction first; simpl; auto. rewrite IHfirst. clear. costs. }
      clear - others. costs.
    - pose proof (find_none _ _ found) as outside. simpl in outside.
      rewrite <- (plus_zero (entry _ x)). apply plus_monotone.
      + erewrite entry_agrees; eauto. intros v ?%member_in.
        destruct (complete v) as [|(r & <- & ?%outside)%in_map_iff]; congruence.
      + apply savings_at_most_zero. intros r none%outside. unfold saving. now rewrite none.
  Qed.

  Lemma dominates_all r : dominates r = true -> zero ≤ total (saving r) (terms p) /\
    forall k t, get k (terms p) = Some t -> In (subject r) (variables t) -> stays_finite r t = true.
  Proof.
    intros [safe enough]%andb_prop. pose proof (terms_are_mentioned _ _ ok) as mentioned. split.
    - rewrite (total_parts _ (terms_with p (subject r))), (total_equal _ (fun _ => zero)),
        total_zero, zero_plus; auto.
      intros k t. rewrite get_without. destruct (get k (terms_with _ _)) eqn:absent; [easy|].
      intro found.
      unfold saving. destruct (member _ _) eqn:there; auto. apply member_in in there.
      erewrite mentioned in absent; eauto. discriminate.
    - intros k t ? ?. rewrite forallb_forall in safe. apply safe, (values_in k).
      erewrite get_select, mentioned; eauto.
  Qed.

  Lemma improves acting : NoDup (map subject acting) ->
    (forall r, In r acting -> applies r /\ dominates r = true) ->
    (forall v, improved x v = x v \/ In v (map subject acting)) -> value p (improved x) ≤ value p x.
  Proof.
    intros distinct each complete.
    assert (gain : zero ≤ total (savings acting) (terms p)).
    { clear distinct complete. induction acting as [|r others IH]; unfold savings; cbn [fold_right].
      - now rewrite total_zero.
      - rewrite total_plus.
        apply (plus_monotone zero _ zero); [apply dominates_all, each|apply IH]; auto
          with datatypes. }
    apply at_most_trans with (value p (improved x) ⊕ total (savings acting) (terms p));
      [clear - gain; costs|].
    unfold sum_at. rewrite <- total_plus. apply total_monotone. intros k t found.
    apply savings_hold; auto; [eapply terms_are_over; eauto|].
    intros r [? [_ ?]%dominates_all]%each. eauto.
  Qed.
End Saving.

Definition is_choice (p : problem) (r : preference) : bool :=
  let some := labels_left p (subject r) in
  member (better r) some && member (worse r) some && negb (better r =? worse r).

Definition remove_worse (p : problem) (r : preference) : problem :=
  narrow p (subject r) (fun a => negb (a =? worse r)).

Definition prefer (p : problem) (all : list preference) : result problem :=
  require ascends (map subject all) else BadScope;
  require forallb (is_choice p) all else BadLabels;
  require forallb (dominates p (by_subject all)) all else NotDominated;
  Ok (fold_left remove_worse all p).

Theorem prefer_keeps_a_best p all q : tidy p -> prefer p all = Ok q ->
  tidy q /\ terms q = terms p /\ forall x, within p x -> exists y,
    within q y /\ value p y ≤ value p x.
Proof.
  intro ok. unfold prefer. passed distinct. passed choices. passed dominant. intros [= <-].
  apply ascends_distinct in distinct. rewrite forallb_forall in *. unfold remove_worse.
  pose proof (fun v r => by_subject_get all v r distinct) as lookup. split; [|split].
  - apply fold_left_keeps; auto using narrow_tidy.
  - apply (fold_left_keeps (fun q => terms q = terms p)); auto. intros. now rewrite narrow_terms.
  - intros x left. exists (improved (by_subject all) x). split.
    + apply (fold_left_keeps (fun q => within q _)).
      * intros q r listed ?. apply narrow_within; auto. unfold improved.
        rewrite (proj2 (lookup _ r)) by auto.
        apply choices in listed. unfold is_choice in listed. destruct (x _ =? worse r) eqn:?; lia.
      * intro v. unfold improved. destruct (get _ _) as [r|] eqn:found; auto.
        destruct (x v =? _); auto.
        apply lookup in found as [[[?%member_in _]%andb_prop _]%choices%andb_prop <-]. assumption.
    + apply (improves _ _ _ ok left (filter (fun r => x (subject r) =? worse r) all)).
      * now apply distinct_filter.
      * intros r [? ?%Nat.eqb_eq]%filter_In. repeat split; auto. now apply lookup.
      * intro v. unfold improved. destruct (get _ _) as [r|] eqn:found; auto.
        destruct (x v =? _) eqn:?; auto.
        apply lookup in found as [? <-]. right. now apply in_map, filter_In.
Qed.
