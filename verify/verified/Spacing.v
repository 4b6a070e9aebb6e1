(* Where finite energies can lie: a granularity apart, and under a greatest one. *)
From Lpmap Require Export Problem.

Fixpoint divisor_with (anchor so_far : Z) (t : table) : Z :=
  match t with
  | Forbidden => so_far
  | Entry z => if (so_far =? 1)%Z then so_far else Z.gcd so_far (z - anchor)
  | If _ _ yes no => divisor_with anchor (divisor_with anchor so_far yes) no
  end.

Definition granularity (m : tree term) : Z :=
  fold_left (fun so_far t =>
    divisor_with (finite_part (least (entries t))) so_far (entries t)) (values m) 0%Z.

Definition congruent (step : Z) (a b : cost) :=
  forall p q, a = Finite p -> b = Finite q -> (step | p - q)%Z.

Lemma divisor_divides anchor d x t : forall so_far, (d | divisor_with anchor so_far t)%Z ->
  (d | so_far)%Z /\ forall z, entry t x = Finite z -> (d | z - anchor)%Z.
Proof.
  induction t as [|z|v a yes IHy no IHn]; intro so_far; simpl; [easy| |].
  - destruct (Z.eqb_spec so_far 1) as [->|]; (split; [|intros ? [= <-]]);
      eauto using Z.divide_trans, Z.gcd_divide_l, Z.gcd_divide_r, Z.divide_1_l.
  - intros [[]%IHy ?]%IHn. now destruct (x v =? a).
Qed.

Theorem a_granularity_apart m x y : congruent (granularity m) (sum_at x m) (sum_at y m).
Proof.
  apply (total_related (congruent (granularity m))).
  - intros ? ? [= <-] [= <-]. apply Z.divide_0_r.
  - intros [a|] [b|] [c|] [d|] first second ? ? [= <-] [= <-].
    replace (a + c - (b + d))%Z with (a - b + (c - d))%Z by lia. auto using Z.divide_add_r.
  - intros k t among%values_in p q ? ?. unfold granularity. rewrite <- fold_left_rev_right.
    apply in_rev in among. set (d := fold_right _ _ _).
    assert (divides : (d | d)%Z) by apply Z.divide_refl.
    unfold d at 2 in divides. clearbody d. induction (rev (values m)) as [|u others IH]; [easy|].
    simpl in divides.
    destruct among as [->|]; [|apply IH; auto; eapply (divisor_divides _ _ x); eauto].
    set (anchor := finite_part _) in divides.
    replace (p - q)%Z with (p - anchor - (q - anchor))%Z by lia.
    apply Z.divide_sub_r; eapply divisor_divides; eauto.
Qed.

(* Whether a bound leaves no room for an energy under this one. *)
Definition closes (step : Z) (b e : cost) : bool :=
  at_most e b || match b, e with Finite p, Finite q => (q - p <? step)%Z | _, _ => false end.

Lemma closing step b e other :
  closes step b e = true -> congruent step e other -> b ≤ other -> e ≤ other.
Proof.
  unfold closes. intros [|near]%orb_prop apart ?; [eauto using at_most_trans|].
  destruct b as [p|], e as [q|], other as [r|]; try easy. simpl in *.
  destruct (Z_le_gt_dec q r); [lia|].
  pose proof (Z.divide_pos_le step (q - r) ltac:(lia) (apart _ _ eq_refl eq_refl)). lia.
Qed.

(* The greatest finite entry, or 0 if there is none. *)
Definition greatest_entry (t : term) : Z :=
  (- finite_part (least (transform opposite (entries t))))%Z.
Definition greatest_energy : tree term -> Z := count greatest_entry.

Theorem under_the_greatest m x : sum_at x m = Infinite \/ sum_at x m ≤ Finite (greatest_energy m).
Proof.
  unfold greatest_energy. rewrite <- count_total.
  apply (total_related (fun a b => a = Infinite \/ a ≤ b)); auto.
  - intros a b c d [->|] [->|]; auto. left. costs.
  - intros _ t _. pose proof (least_bounds (transform opposite (entries t)) x) as under.
    rewrite entry_transform in under. unfold greatest_entry. destruct (entry _ x); auto. right.
    destruct (least _); simpl in *; lia.
Qed.
