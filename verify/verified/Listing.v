(* The labelings that a certificate lists. *)
From Lpmap Require Export Groups Spacing.

Record listing := {
  latest_first : list labeling;
  listed_count : nat;
  energies : tree cost (* by the labels of the model's own variables *)
}.

Definition nothing_listed : listing :=
  {| latest_first := []; listed_count := 0; energies := Empty |}.

Fixpoint are_labels (x : labeling) (v : nat) (counts : list nat) : bool :=
  match counts with count :: later => (x v <? count) && are_labels x (v + 1) later | [] => true end.

Lemma labels_in_range x counts : forall first, are_labels x first counts = true ->
  forall v, v < length counts -> x (first + v) < nth v counts 1.
Proof.
  induction counts as [|count later IH]; [easy|].
  intros first [? ?]%andb_prop [|v]; cbn [length nth].
  - rewrite Nat.add_0_r. lia.
  - intro. replace (first + S v) with (first + 1 + v) by lia. apply IH; auto. lia.
Qed.

Definition add_labeling (m : model) (wanted : nat) (l : listing) (stated : labeling) :
  result listing :=
  let count := length (label_counts m) in
  let x v := if v <? count then stated v else 0 in
  require listed_count l <? wanted else TooManyLabelings;
  require are_labels x 0 (label_counts m) else BadLabeling;
  let key := key_of (own_labels m x) in
  let sum := total_cost m x in
  require is_finite sum else BadLabeling;
  require negb (has key (energies l)) else ListedTwice;
  Ok {| latest_first := x :: latest_first l; listed_count := listed_count l + 1;
        energies := put key (Some sum) (energies l) |}.

Record is_listing (m : model) (l : listing) : Prop := {
  all_are_labelings : Forall (is_labeling m) (latest_first l);
  all_differ : NoDup (map (own_labels m) (latest_first l));
  all_are_known : forall own, In own (map (own_labels m) (latest_first l)) ->
    get (key_of own) (energies l) <> None;
  known_are_listed : forall own e, get (key_of own) (energies l) = Some e ->
    exists y, In y (latest_first l) /\ own_labels m y = own /\ total_cost m y = e
}.

Lemma empty_listing m : is_listing m nothing_listed.
Proof. split; simpl; auto using NoDup_nil. intros ? ?. now rewrite get_empty. Qed.

Theorem labeling_added m wanted l stated more :
  is_listing m l -> add_labeling m wanted l stated = Ok more ->
  is_listing m more /\ incl (latest_first l) (latest_first more).
Proof.
  intros [? ? known listed]. unfold add_labeling. passed room. passed valid. passed finite.
  passed fresh. intros [= <-].
  split; [split|]; cbn [latest_first energies map]; auto with datatypes.
  - constructor; auto. intro v. destruct (Nat.lt_ge_cases v (length (label_counts m))).
    + now apply (labels_in_range _ _ _ valid).
    + rewrite nth_overflow by assumption. destruct (v <? _) eqn:?; lia.
  - constructor; auto. intros ?%known. unfold has in fresh. now destruct (get _ _).
  - intros own [<-|?%known]; look_up.
  - intros own e. rewrite get_put. destruct (Pos.eqb _ _) eqn:same_key.
    + apply Pos.eqb_eq, key_injective in same_key as ->. intros [= <-]. eexists.
      split; [now left|auto].
    + intros (y & ? & ?)%listed. eauto with datatypes.
Qed.

Definition has_at_most (wanted : nat) (l : listing) :=
  length (latest_first l) = listed_count l /\ listed_count l <= wanted.

Lemma stays_few m wanted l stated more :
  has_at_most wanted l -> add_labeling m wanted l stated = Ok more -> has_at_most wanted more.
Proof.
  intros []. unfold add_labeling. passed room. passed valid. passed finite. passed fresh.
  intros [= <-]. split; cbn [latest_first listed_count length]; lia.
Qed.

(* A listed labeling is the same to a user, and no worse. *)
Definition is_matched (m : model) (l : listing) (x : labeling) :=
  exists y,
    In y (latest_first l) /\ own_labels m y = own_labels m x /\ total_cost m y ≤ total_cost m x.

Definition is_listed_leaf (own : list nat) (step : Z) (l : listing) (p : problem) (b : cost) :
  bool :=
  forallb (fun v => is_single (labels_left p v)) own &&
  match get (key_of (first_labels p own)) (energies l)
    with Some e => closes step b e | None => false end.

Definition is_granularity (m : model) (step : Z) :=
  forall x y, is_labeling m x -> is_labeling m y ->
    congruent step (total_cost m x) (total_cost m y).

Theorem listed_leaf_is_matched m step l : is_granularity m step -> is_listing m l -> forall p b x,
  is_listed_leaf (seq 0 (own_count m)) step l p b = true -> is_labeling m x -> within p x ->
  b ≤ total_cost m x -> is_matched m l x.
Proof.
  intros apart [valid _ _ listed] p b x [single closed]%andb_prop ? left ?.
  rewrite forallb_forall in single. rewrite Forall_forall in valid.
  destruct (get _ _) eqn:found; [|easy]. apply listed in found as (y & ? & same_own & <-).
  exists y. repeat split; eauto using closing. rewrite same_own. apply map_ext_in.
  intros v ?%single. symmetry. now apply single_in.
Qed.
