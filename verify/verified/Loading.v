(* The first node, whose terms are the model's factors. Those over the same variables make one. *)
From Lpmap Require Export Place.

Fixpoint all_labels (v : nat) (counts : list nat) (so_far : tree (list nat)) : tree (list nat) :=
  match counts with
  | count :: later => all_labels (v + 1) later (put (index v) (Some (seq 0 count)) so_far)
  | [] => so_far
  end.

Lemma all_labels_at counts : Forall (lt 0) counts -> forall first so_far v,
  labels_in (all_labels first counts so_far) v =
  if (first <=? v) && (v <? first + length counts) then seq 0 (nth (v - first) counts 1)
  else labels_in so_far v.
Proof.
  induction 1 as [|count later ? _ IH]; intros first so_far v; cbn [all_labels length].
  - destruct (_ && _) eqn:?; auto. lia.
  - rewrite IH. destruct (_ && _) eqn:?, ((first <=? v) && _) eqn:?; try lia.
    + now replace (v - first) with (S (v - (first + 1))) by lia.
    + replace v with first by lia. rewrite Nat.sub_diag. unfold labels_in. look_up.
      now destruct count.
    + unfold labels_in. look_up. lia.
Qed.

Definition no_terms (m : model) : problem :=
  {| labels := all_labels 0 (label_counts m) Empty; terms := Empty; mentions := Empty;
     floors := tally_of Empty; moved := Empty; narrowed := [] |}.

Lemma first_labels_left m v : Forall (lt 0) (label_counts m) ->
  labels_left (no_terms m) v = seq 0 (nth v (label_counts m) 1).
Proof.
  intro. simpl. rewrite all_labels_at, Nat.sub_0_r by assumption. destruct (_ && _) eqn:?; auto.
  unfold labels_in. now rewrite get_empty, nth_overflow by lia.
Qed.

Fixpoint add_factors (p : problem) (at_ : place) (all : list factor) : result (problem * place) :=
  match all with
  | f :: later =>
    let found := name_of at_ (sort (scope f)) in
    let s := variables (named p (fst found)) in
    require subset (scope f) s else BadModel;
    let g := tabulate (axes_of p s) (fun x => cost_of f (map x (scope f))) (fun _ => 0) in
    add_factors (add_to p (fst found) g) (snd found) later
  | [] => Ok (p, at_)
  end.

Lemma factors_added all q last : forall p at_, tidy p -> add_factors p at_ all = Ok (q, last) ->
  tidy q /\ labels q = labels p /\ forall x, within p x ->
    value q x = fold_left (fun sum f => sum ⊕ cost_of f (map x (scope f))) all (value p x).
Proof.
  induction all as [|f later IH]; intros p at_ ok; cbn [add_factors]; [now intros [= <- _]|].
  passed covered. apply subset_incl in covered.
  intros (? & ? & sum)%IH; [|apply add_to_tidy; auto using over_tabulate, axes_variables].
  do 2 (split; auto). intros x left. rewrite sum, add_to_value by assumption. cbn [fold_left].
  do 2 f_equal.
  apply (entry_tabulate (scope f) (fun x => cost_of f (map x (scope f)))); eauto using axes_fit.
  - intros y ?. f_equal. now apply map_ext_in.
  - unfold axes_of. rewrite map_map, map_id. auto.
Qed.

Definition load (m : model) : result (problem * place) :=
  require forallb (Nat.ltb 0) (label_counts m) else BadModel;
  add_factors (no_terms m) (first_place (length (label_counts m))) (factors m).

Definition is_model (m : model) (p : problem) := tidy p /\
  forall x, (is_labeling m x <-> within p x) /\ (within p x -> value p x = total_cost m x).

Theorem loaded m p at_ : load m = Ok (p, at_) -> is_model m p.
Proof.
  unfold load. passed counts. rewrite forallb_forall in counts.
  assert (Forall (lt 0) (label_counts m)) by (apply Forall_forall; intros ? ?%counts; lia).
  intros (? & same_left & sum)%factors_added.
  - split; auto. intro x. rewrite same_left. split; [|apply sum].
    split; intros each v; specialize (each v); rewrite first_labels_left, in_seq in *; auto; lia.
  - split; auto; try (intros k ?; simpl; now rewrite get_empty).
    intro v. rewrite first_labels_left; auto using ascending_seq.
Qed.
