(* Groups, and why a bound that was proved for one may be used again. *)
From Lpmap Require Export Moves.

Record group := {
  members : tree nat;
  own_terms : tree term; (* as they were at the declaration *)
  border : list nat;
  steady : axes (* the terms' other variables, with the labels that they had *)
}.

Definition declare (p : problem) (listed : list nat) : group :=
  let inner := set_of listed in
  let numbers := fold_left (fun all v => union (terms_with p v) all) listed Empty in
  let own := select (put xH None numbers) (terms p) in
  let near := values (set_of (listed ++ flat_map variables (values own))) in
  let on_border v := negb (has (index v) inner || is_single (labels_left p v)) in
  {| members := inner; own_terms := own; border := filter on_border near;
     steady := axes_of p (filter (fun v => negb (on_border v)) near) |}.

Definition is_ready (g : group) (p : problem) : bool :=
  forallb (fun axis => same (snd axis) (labels_left p (fst axis))) (steady g) &&
  forallb (fun v => is_single (labels_left p v)) (border g) && all_in (own_terms g) (terms p).

Definition first_labels (p : problem) : list nat -> list nat :=
  map (fun v => hd 0 (labels_left p v)).

Definition is_closed (g : group) := forall k t, get k (own_terms g) = Some t ->
  k <> xH /\ over (map fst (steady g) ++ border g) (entries t).

(* Those of its terms that a node still has are unchanged. *)
Definition is_current (g : group) (m : tree term) := forall k t now,
  k <> xH -> get k (own_terms g) = Some t -> get k m = Some now -> entries now = entries t.

Definition bounds_group (g : group) (at_border : list nat) (b : cost) := forall x,
  (forall axis, In axis (steady g) -> In (x (fst axis)) (snd axis)) ->
    map x (border g) = at_border ->
  b ≤ sum_at x (own_terms g).

Lemma stays_current g m later : keeps m later -> is_current g m -> is_current g later.
Proof. intros kept current k t now ? ? (old & ? & <-)%kept; eauto. Qed.

Lemma declared p listed :
  tidy p -> is_closed (declare p listed) /\ is_current (declare p listed) (terms p).
Proof.
  intro ok. split; intros k t.
  - intro found. pose proof (values_in _ _ _ found) as among. cbn [declare own_terms] in found.
    rewrite get_select in found. look_up. split; auto. destruct (get k (fold_left _ _ _)); [|easy].
    apply (over_more (variables t)); [|eapply terms_are_over; eauto]. intros v ?.
    cbn [declare steady border own_terms] in *. set (near := values (set_of _)).
    assert (In v near) by (eapply values_in, set_of_get, in_or_app; rewrite in_flat_map; eauto).
    unfold axes_of. rewrite map_map, map_id, in_app_iff, !filter_In. destruct (_ || _); auto.
  - intros now _. cbn [declare own_terms]. rewrite get_select.
    destruct (get k (put _ _ _)); congruence.
Qed.

Section Ready.
  Context (g : group) (p : problem).
  Context (closed : is_closed g) (current : is_current g (terms p)) (ready : is_ready g p = true).

  Lemma as_declared :
    (forall axis, In axis (steady g) -> snd axis = labels_left p (fst axis)) /\
    (forall v, In v (border g) -> is_single (labels_left p v) = true) /\
    forall x, value (part (own_terms g) p) x = sum_at x (own_terms g).
  Proof.
    apply andb_prop in ready as [[? ?]%andb_prop ?]. rewrite forallb_forall in *.
    repeat split; auto using same_eq. intro x. apply total_select; auto.
    intros k t now found ?. erewrite current; eauto. now apply closed in found.
  Qed.

  Theorem reuse_holds b x : bounds_group g (first_labels p (border g)) b -> within p x ->
    b ≤ value (part (own_terms g) p) x.
  Proof.
    intros holds left. destruct as_declared as (unchanged & single & ->). apply holds.
    - intros axis ->%unchanged. apply left.
    - apply map_ext_in. intros v ?%single. now apply single_in.
  Qed.

  (* Labels that the group's terms do not read are replaced by ones that are left here. *)
  Theorem keep_holds b : (forall x, within p x -> b ≤ value (part (own_terms g) p) x) ->
    bounds_group g (first_labels p (border g)) b.
  Proof.
    intros holds x as_then at_border. destruct as_declared as (unchanged & single & same_sum).
    set (y v := if member (x v) (labels_left p v) then x v else hd 0 (labels_left p v)).
    replace (sum_at x (own_terms g)) with (sum_at y (own_terms g)).
    - rewrite <- same_sum. apply holds. intro v. unfold y.
      destruct (member _ _) eqn:?; [now apply member_in|apply some_label].
    - apply total_equal. intros k t [_ ?]%closed. eapply entry_agrees; eauto.
      intros v [(axis & <- & ?)%in_map_iff|?]%in_app_or; unfold y.
      + rewrite <- unchanged, (proj2 (member_in _ _)); auto.
      + rewrite <- (ext_in_map at_border) by assumption. now destruct (member _ _).
  Qed.
End Ready.

(* ---- The groups of the present path, and the bounds that were kept for them ---- *)

Record store := { groups : tree group; kept : tree (tree cost) }.

Definition group_at (s : store) (slot : nat) : option group := get (index slot) (groups s).
Definition kept_for (s : store) (slot : nat) (at_border : list nat) : option cost :=
  get (key_of at_border) (branch_at (index slot) (kept s)).

Definition with_group (s : store) (slot : nat) (g : group) : store :=
  {| groups := put (index slot) (Some g) (groups s); kept := put (index slot) None (kept s) |}.

Definition with_bound (s : store) (slot : nat) (at_border : list nat) (b : cost) : store :=
  let best := match kept_for s slot at_border with Some old => greater old b | None => b end in
  let bounds := put (key_of at_border) (Some best) (branch_at (index slot) (kept s)) in
  {| groups := groups s; kept := put (index slot) (Some bounds) (kept s) |}.

Definition is_trusted (s : store) := forall slot g, group_at s slot = Some g ->
  is_closed g /\ forall at_border b, kept_for s slot at_border = Some b ->
    bounds_group g at_border b.

Lemma with_group_trusted s slot g : is_trusted s -> is_closed g -> is_trusted (with_group s slot g).
Proof.
  intros trusted ? i h. unfold group_at, kept_for, branch_at. simpl. look_up; [|apply trusted].
  intros [= <-]. split; auto. intros ? ?. now rewrite get_empty.
Qed.

Lemma with_bound_trusted s slot at_border b : is_trusted s ->
  (forall g, group_at s slot = Some g -> bounds_group g at_border b) ->
    is_trusted (with_bound s slot at_border b).
Proof.
  intros trusted new i g found. destruct (trusted i g found) as [? old]. split; auto.
  intros other c. unfold kept_for at 1, branch_at at 1. simpl. look_up; [|apply old].
  rewrite get_put.
  destruct (Pos.eqb_spec (key_of other) (key_of at_border)) as [->%key_injective|]; [|apply old].
  intros [= <-]. destruct (kept_for s slot at_border) eqn:?; auto. unfold greater.
  destruct (at_most _ b); auto.
Qed.
