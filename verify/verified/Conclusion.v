(* From the least bound of a leaf to the verdict. *)
From Lpmap Require Export Listing.

Definition capped (m : model) (c : cost) : cost :=
  if at_most (upper_bound m) c then Infinite else c.

Lemma capped_monotone m a b : a ≤ b -> capped m a ≤ capped m b.
Proof. unfold capped. intro. costs. Qed.

Lemma capped_infinite m : capped m Infinite = Infinite.
Proof. unfold capped. costs. Qed.

(* [others] bounds the labelings that no listed one matches. *)
Definition conclude (m : model) (wanted : nat) (step : Z) (l : listing) (others : cost) :
  result verdict :=
  let ranked := rev_append (latest_first l) [] in
  let sums := map (total_cost m) ranked in
  require in_order at_most sums else NotByEnergy;
  let best := hd Infinite sums in
  let low := capped m (if closes step others best then best else others) in
  let no_other_counts :=
    closes step others (nth (wanted - 1) sums Infinite) || negb (is_finite (capped m others)) in
  Ok {| outcome := if negb (is_finite low) then Infeasible
                   else if is_finite (capped m best) && no_other_counts then Optimal else Bounded;
        lower := low; upper := capped m best; listed := ranked |}.

Lemma first_is_least sums :
  in_order at_most sums = true -> forall c, In c sums -> hd Infinite sums ≤ c.
Proof.
  intros sorted%(in_order_sorted _ (fun a b => a ≤ b)); auto. destruct sums; [easy|].
  apply Sorted_extends in sorted; [|exact at_most_trans]. rewrite Forall_forall in sorted.
  intros ? [<-|]; auto.
Qed.

Lemma times_one c : times 1 c = c.
Proof. now destruct c as [[]|]. Qed.

Section Verdict.
  Context (m : model) (step : Z) (l : listing) (others : cost).
  Context (apart : is_granularity m step) (proper : is_listing m l).
  Context (all : forall x, is_labeling m x -> is_matched m l x \/ others ≤ total_cost m x).
  Let sums := map (total_cost m) (rev (latest_first l)).
  Context (sorted : in_order at_most sums = true).

  Lemma closed_rank k x : closes step others (nth k sums Infinite) = true -> is_labeling m x ->
    others ≤ total_cost m x -> nth k sums Infinite ≤ total_cost m x.
  Proof.
    intros closed ?. apply (closing _ _ _ _ closed).
    destruct (nth_in_or_default k sums Infinite) as [(y & <- & ?%in_rev)%in_map_iff| ->]; [|easy].
    apply apart; auto. now apply (proj1 (Forall_forall _ _) (all_are_labelings _ _ proper)).
  Qed.

  Lemma matched_is_no_better x : is_matched m l x -> hd Infinite sums ≤ total_cost m x.
  Proof.
    intros (y & ?%in_rev%(in_map (total_cost m)) & _ & ?).
    eauto using at_most_trans, first_is_least.
  Qed.

  Lemma low_is_a_bound x (best := hd Infinite sums) : is_labeling m x ->
    capped m (if closes step others best then best else others) ≤ energy m x.
  Proof.
    intro valid. apply capped_monotone.
    destruct (all x valid) as [under%matched_is_no_better|], (closes step others best) eqn:closed;
      auto.
    - apply orb_false_elim in closed as [closed _]. fold best in under. clear - closed under. costs.
    - replace best with (nth 0 sums Infinite) in * by now destruct sums. now apply closed_rank.
  Qed.

  Lemma none_is_missing k x : is_labeling m x ->
    closes step others (nth k sums Infinite) || negb (is_finite (capped m others)) = true ->
    is_matched m l x \/ capped m (nth k sums Infinite) ≤ energy m x.
  Proof.
    intros valid cases. destruct (all x valid) as [|under]; [auto|right].
    apply orb_prop in cases as [|none].
    - now apply capped_monotone, closed_rank.
    - eapply at_most_trans; [|apply capped_monotone, under]. now destruct (capped m others).
  Qed.

  Lemma first_is_best k x : is_matched m l x \/ capped m (nth k sums Infinite) ≤ energy m x ->
    capped m (hd Infinite sums) ≤ energy m x.
  Proof.
    intros [|under]; [now apply capped_monotone, matched_is_no_better|].
    eapply at_most_trans; [apply capped_monotone|exact under].
    destruct (nth_in_or_default k sums Infinite) as [| ->]; auto using first_is_least.
  Qed.
End Verdict.

Theorem concluded m wanted step l others v : is_granularity m step -> is_listing m l ->
  has_at_most wanted l -> (forall x, is_labeling m x -> is_matched m l x \/ others ≤ total_cost m x) ->
  conclude m wanted step l others = Ok v -> is_true m 1 wanted v.
Proof.
  intros apart proper few all. unfold conclude. rewrite <- rev_alt. passed sorted. intros [= <-].
  pose proof (low_is_a_bound _ _ _ _ apart proper all sorted) as low.
  pose proof (none_is_missing _ _ _ _ apart proper all (wanted - 1)) as complete.
  pose proof (first_is_best _ _ sorted (wanted - 1)) as best. cbv zeta in low.
  set (low_end := capped m (if closes _ _ _ then _ else _)) in *.
  split; cbn [lower upper listed outcome].
  - intros. rewrite times_one. auto.
  - now apply Forall_rev, all_are_labelings.
  - rewrite times_one. destruct (rev _); auto using capped_infinite.
  - destruct low_end; [now destruct (_ && _)|].
    intros _ x ?%low. now destruct (energy m x).
  - destruct (is_finite low_end); [cbn [negb]|discriminate].
    destruct (_ && _) eqn:both; [|discriminate].
    apply andb_prop in both as [finite ?].
    destruct (rev _) as [|y more]; cbn [map hd] in *; [now rewrite capped_infinite in finite|].
    exists y, more. repeat split; auto.
    change (energy m y) with (capped m (total_cost m y)). now destruct (capped m (total_cost m y)).
  - rewrite rev_length. now destruct few as [->].
  - apply in_order_sorted with (R := fun a b => a ≤ b) in sorted; auto. revert sorted.
    apply sorted_by.
    intros x y. apply capped_monotone.
  - rewrite map_rev. now apply NoDup_rev, all_differ.
  - destruct (is_finite low_end); [cbn [negb]|discriminate].
    destruct (_ && _) eqn:both; [|discriminate].
    apply andb_prop in both as [_ closed].
    intros _ x valid. destruct (complete x valid closed) as [(y & ?%in_rev & ? & ?)|under].
    + right. exists y. repeat split; auto. now apply capped_monotone.
    + left. now rewrite <- (map_nth (capped m)), map_map, capped_infinite in under.
Qed.
