(* The theorem: whatever the records are, a verdict is true. *)
From Lpmap Require Import Checker SearchProof.

Record is_faithful (c : checker) (s := fixed c) (m := costs s) : Prop := {
  own_is_right : own s = seq 0 (own_count m);
  grain_is_right : is_granularity m (grain s);
  ceiling_is_right :
    forall x, is_labeling m x -> total_cost m x = Infinite \/ total_cost m x ≤ ceiling s;
  listing_is_right : is_listing m (so_far c);
  count_is_right : has_at_most (wanted (options s)) (so_far c);
  walk_is_right :
    is_complete_so_far m (lists_best (options s)) (is_matched m (so_far c)) (position c)
}.

Lemma started m h c : start m h = Ok c ->
  is_faithful c /\ costs (fixed c) = magnify (scale h) m /\ options (fixed c) = h.
Proof.
  unfold start. passed loading with first. destruct first as [p at_]. intros [= <-].
  apply loaded in loading as [ok is_it]. split; auto.
  assert (sums : forall x, is_labeling (magnify (scale h) m) x ->
    total_cost (magnify (scale h) m) x = value p x).
  { intros x ?. symmetry. now apply is_it, is_it. }
  split; cbn -[magnify at_most]; auto using empty_listing.
  - intros x y ->%sums ->%sums. apply a_granularity_apart.
  - intros x ->%sums. destruct (counts_greatest h); auto using under_the_greatest.
  - split; cbn; lia.
  - split; [|split; [split|]]; cbn -[magnify at_most]; auto; [|lia|].
    { intros ? ?. unfold group_at. simpl. now rewrite get_empty. }
    intros x valid. right. right. exists x. rewrite sums by assumption. repeat split; auto.
    now apply is_it.
Qed.

Lemma stepped c r next :
  is_faithful c -> step c r = Ok next -> is_faithful next /\ fixed next = fixed c.
Proof.
  intros [owns ? ? ? few walked]. unfold step.
  destruct r; passed result with changed; intros [= <-]; split; auto.
  - apply (stays_few _ _ _ _ _ few) in result as still_few.
    apply labeling_added in result as [? grows]; auto. split; auto. revert walked. apply more_done.
    intros y (z & ?%grows & ?). now exists z.
  - split; auto. eapply no_labeling_is_lost; eauto. rewrite owns. now apply listed_leaf_is_matched.
Qed.

Lemma finished c v :
  is_faithful c -> finish c = Ok v -> is_true (costs (fixed c)) 1 (wanted (options (fixed c))) v.
Proof.
  intros [_ ? over_all ? ? [_ walked]]. unfold finish. destruct (current (position c)); [easy|].
  apply concluded; auto. intros x valid. destruct (walked x valid) as [|under]; [auto|right].
  destruct (over_all x valid) as [->|high]; auto. clear - under high. costs.
Qed.

Lemma ran v records : forall c, is_faithful c -> run c records = Ok v ->
  is_true (costs (fixed c)) 1 (wanted (options (fixed c))) v.
Proof.
  induction records as [|r later IH]; intros c ?; cbn [run]; [now apply finished|].
  passed result with next. apply stepped in result as [? <-]; auto.
Qed.

(* ---- Back to the model's own unit ---- *)

Lemma times_order s a b : at_most (times s a) (times s b) = at_most a b.
Proof. destruct a, b; auto. cbn [times at_most]. apply eq_true_iff_eq. rewrite !Z.leb_le. nia. Qed.

Lemma magnified_energy s m x : energy (magnify s m) x = times s (energy m x).
Proof.
  unfold energy. assert (total_cost (magnify s m) x = times s (total_cost m x)) as ->.
  { unfold total_cost. cbn [magnify factors]. change zero with (times s zero) at 1. generalize zero.
    induction (factors m) as [|f later IH]; auto. intro sum. cbn [map fold_left scope cost_of].
    rewrite <- IH. f_equal. clear. unfold multiply. costs. }
  change (upper_bound (magnify s m)) with (times s (upper_bound m)). rewrite times_order.
  now destruct (at_most _ _).
Qed.

Lemma unmagnified s m k v : is_true (magnify s m) 1 k v -> is_true m s k v.
Proof.
  intros [low ? high none optimal ? sorted ? complete]. pose proof (magnified_energy s m) as scaled.
  split; auto.
  - intros x ?%low. now rewrite times_one, scaled in *.
  - rewrite high, times_one. destruct (listed v); auto. apply scaled.
  - intros is_so x infinite%(none is_so). rewrite scaled in infinite. now destruct (energy m x).
  - intros (y & others & ? & finite & under)%optimal. exists y, others. repeat split; auto.
    + contradict finite. now rewrite scaled, finite.
    + intros x ?%under. now rewrite !scaled, times_order in *.
  - rewrite <- (map_id (listed v)) in sorted. revert sorted. apply sorted_by. intros x y.
    now rewrite !scaled, times_order.
  - intros is_so x [under|(y & ? & ? & under)]%(complete is_so); [left|right; exists y];
      rewrite ?(map_ext _ _ scaled), ?scaled, ?times_order in under; auto.
    now rewrite <- (times_order s), <- map_nth, map_map.
Qed.

Theorem check_is_sound m h records v : check m h records = Ok v -> is_true m (scale h) (wanted h) v.
Proof.
  unfold check. passed result with c. apply started in result as (? & same_costs & same_options).
  intros true%ran; auto. rewrite same_costs, same_options in true. now apply unmagnified.
Qed.

Print Assumptions check_is_sound.
