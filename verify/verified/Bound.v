(* The bound of a node. Only the floors of terms that have changed are worked out again. *)
From Lpmap Require Export Problem.

Definition set_floor (p : problem) (k : positive) (old : term) (c : cost) : problem :=
  let new := {| variables := variables old; entries := entries old;
                label_total := label_total old; floor := c |} in
  with_terms p (put k (Some new) (terms p))
    {| finite_sum := finite_sum (floors p) - finite_floor old + finite_floor new;
       infinite_count := infinite_count (floors p) - infinite_floor old + infinite_floor new |}.

Definition renew (find_floor : term -> cost) (p : problem) (k : positive) : problem :=
  match get k (terms p) with
  | Some t =>
    let c := find_floor t in
    if at_most c (floor t) && at_most (floor t) c then p else set_floor p k t c
  | None => p
  end.

Definition renew_moved (p : problem) : problem :=
  fold_left (renew (fun t => least (entries t))) (values (moved p)) p.

Definition renew_narrowed (p : problem) (v : nat) : problem :=
  fold_left (renew (fun t => search (floor t) (axes_of p (variables t)) Infinite (entries t)))
    (values (terms_with p v)) p.

Definition settle (p : problem) : problem :=
  let q := fold_left renew_narrowed (narrowed p) (renew_moved p) in
  {| labels := labels q; terms := terms q; mentions := mentions q; floors := floors q;
     moved := Empty; narrowed := [] |}.

Definition bound (p : problem) : cost :=
  let sum := floors (settle p) in
  if (infinite_count sum =? 0)%Z then Finite (finite_sum sum) else Infinite.

Record alike (p q : problem) : Prop := {
  same_labels : labels q = labels p;
  same_value : forall x, value q x = value p x;
  same_entries : keeps (terms p) (terms q)
}.

Lemma alike_refl p : alike p p.
Proof. now split. Qed.

Lemma alike_trans p q r : alike p q -> alike q r -> alike p r.
Proof. intros [] []. split; eauto using keeps_trans; congruence. Qed.

Lemma renew_alike find_floor p k : alike p (renew find_floor p k).
Proof.
  unfold renew.
  destruct (get k (terms p)) as [t|] eqn:found; [destruct (_ && _)|]; try apply alike_refl.
  split; auto; simpl.
  - intro x. unfold sum_at. set (new := Build_term _ _ _ _).
    destruct (total_put (fun t => entry (entries t) x) k (Some new) (terms p)) as (? & -> & ->).
    now rewrite found.
  - intros j u _ there. look_up; eauto. injection there as <-. eauto.
Qed.

Lemma renew_tidy (stale later : positive -> Prop) find_floor p k :
  tidy_but stale p -> (forall j, stale j -> k = j \/ later j) ->
  (forall t x, stale k \/ has_floor p t -> within p x -> find_floor t ≤ entry (entries t) x) ->
  tidy_but later (renew find_floor p k).
Proof.
  intros [? ? mentioned holds adds_up] fewer finds. unfold renew.
  assert (others : forall j t, j <> k -> get j (terms p) = Some t -> later j \/ has_floor p t).
  { intros j t ? [[]%fewer|]%holds; auto; congruence. }
  destruct (get k (terms p)) as [t|] eqn:found; [destruct (_ && _) eqn:same|]; split; auto; simpl.
  - intros j u there. destruct (Pos.eq_dec j k); auto. replace u with t by congruence.
    apply andb_prop in same as []. right. intros x ?. eauto using at_most_trans.
  - intros j u there. look_up; eauto. injection there as <-. simpl. eauto.
  - intros j u v there.
    look_up; [injection there as <-; apply (mentioned k t)|apply mentioned]; auto.
  - intros j u there. look_up; [|now apply others]. injection there as <-. right. intros x ?. simpl.
    eauto.
  - rewrite adds_up. unfold tally_of. now rewrite !count_put, found.
  - intros j u there. apply others; congruence.
Qed.

Notation exact := (tidy_but (fun _ => False)).

Lemma renew_moved_exact p : tidy p -> exact (renew_moved p) /\ alike p (renew_moved p).
Proof.
  intros [? ? ? holds ?]. unfold renew_moved.
  assert (ok : tidy_but (fun k => In k (values (moved p))) p).
  { split; auto. intros k t []%holds; eauto using values_in. }
  revert ok. generalize (values (moved p)). clear. intro stale. revert p.
  induction stale as [|k later IH]; intros p ok; simpl; [auto using alike_refl|].
  edestruct IH; [|split; [eassumption|eapply alike_trans; [apply renew_alike|eassumption]]].
  eapply renew_tidy; eauto using least_bounds.
Qed.

Lemma renew_narrowed_exact p v :
  exact p -> exact (renew_narrowed p v) /\ alike p (renew_narrowed p v).
Proof.
  intro start. unfold renew_narrowed.
  apply (fold_left_keeps (fun q => exact q /\ alike p q)); auto using alike_refl.
  intros q k _ [ok like]. split; [|eauto using alike_trans, renew_alike].
  eapply renew_tidy; eauto. intros t x [[]|holds] left. apply search_bounds; auto.
  rewrite (same_labels _ _ like) in left. eauto using axes_fit.
Qed.

Lemma settle_exact p : tidy p -> exact (settle p) /\ alike p (settle p).
Proof.
  intro start. unfold settle. set (q := fold_left _ _ _).
  assert (exact q /\ alike p q) as [[] []]; [|now split; split].
  apply (fold_left_keeps (fun q => exact q /\ alike p q)); auto using renew_moved_exact.
  intros r v _ [[]%(renew_narrowed_exact r v) ?]. eauto using alike_trans.
Qed.

Lemma settle_tidy p : tidy p -> tidy (settle p) /\ alike p (settle p).
Proof.
  intros [[? ? ? holds ?] ?]%settle_exact. split; [split|]; auto. intros k t [[]|]%holds; auto.
Qed.

Lemma floors_total m : (0 <= count infinite_floor m)%Z /\
  total floor m =
    if (count infinite_floor m =? 0)%Z then Finite (count finite_floor m) else Infinite.
Proof.
  induction m as [|l [? IHl] here r [? IHr]]; [easy|]. cbn [total count]. rewrite IHl, IHr.
  clear IHl IHr.
  destruct here as [t|]; cbn [or_zero]; [|split; costs].
  change (infinite_floor t) with (if is_finite (floor t) then 0 else 1)%Z.
  change (finite_floor t) with (finite_part (floor t)). split; costs.
Qed.

Theorem bound_holds p x : tidy p -> within p x -> bound p ≤ value p x.
Proof.
  intros [ok [same_left <- _]]%settle_exact. rewrite <- same_left. intro left.
  unfold bound. rewrite (floors_add_up _ _ ok). cbn [tally_of infinite_count finite_sum].
  rewrite <- (proj2 (floors_total _)). apply total_monotone.
  intros k t [[]|]%(floors_hold _ _ ok). auto.
Qed.

Global Opaque settle bound.
