(* After each record, every labeling is bounded by a leaf, is done, or is in a node that is open. *)
From Lpmap Require Export Search.

Section Invariant.
  Context (m : model) (lists_best : bool).

  (* Some labeling of [p] costs at most [c], and it is [x] if no labeling may be lost. *)
  Definition stands_for (sum : labeling -> cost) (p : problem) (x : labeling) (c : cost) :=
    exists y, within p y /\ sum y ≤ c /\ (lists_best = true -> y = x).
  Definition covers (n : node) := stands_for (fun y => value (state n) y) (state n).

  Definition is_sound (gs : tree group) (n : node) := tidy (state n) /\
    forall slot g, first_slot n <= slot < end_slot n -> get (index slot) gs = Some g ->
      is_current g (terms (state n)).

  Definition may_keep (gs : tree group) (n : node) (share : labeling -> cost)
      (keep_in : option (nat * list nat)) :=
    forall slot at_border, keep_in = Some (slot, at_border) -> slot < end_slot n /\
      forall g b, get (index slot) gs = Some g -> (forall x, within (state n) x -> b ≤ share x) ->
        bounds_group g at_border b.

  (* [open] covers what the nodes above these frames cover. They use no slot from [top] on. *)
  Fixpoint accounts (done : labeling -> Prop) (gs : tree group) (top : nat) (frames : list frame)
      (lowest : cost) (open : labeling -> cost -> Prop) : Prop :=
    match frames with
    | [] => forall x, is_labeling m x ->
      done x \/ lowest ≤ total_cost m x \/ open x (total_cost m x)
    | Second n :: later => is_sound gs n /\ end_slot n <= top /\
      accounts done gs (end_slot n) later lowest (fun x c => open x c \/ covers n x c)
    | Outside n before keep_in :: later => is_sound gs n /\ end_slot n <= top /\
      exists share, may_keep gs n share keep_in /\
        (forall x, within (state n) x -> lowest ≤ share x \/ open x (share x)) /\
        accounts done gs (end_slot n) later before
          (stands_for (fun y => value (state n) y ⊕ share y) (state n))
    end.

  Definition is_complete_so_far (done : labeling -> Prop) (w : walk) := is_trusted (memory w) /\
    match current w with
    | Some n => is_sound (groups (memory w)) n /\
      accounts done (groups (memory w)) (end_slot n) (waiting w) (lowest_leaf w) (covers n)
    | None => forall x, is_labeling m x -> done x \/ lowest_leaf w ≤ total_cost m x
    end.

  Lemma accounts_later (done more : labeling -> Prop) gs new frames :
    (forall x, done x -> more x) ->
    forall top higher lowest open, top <= higher ->
      (forall slot, slot < top -> get (index slot) new = get (index slot) gs) ->
    accounts done gs top frames lowest open -> accounts more new higher frames lowest open.
  Proof.
    intro grows.
    induction frames as [|[n|n before keep_in] later IH]; intros top higher lowest open ? unchanged;
      simpl.
    - intros all x []%all; auto.
    - intros ([? fresh] & ? & below). repeat apply conj; auto; [|lia|eapply IH; eauto with zarith].
      intros slot g ?. rewrite unchanged by lia. now apply fresh.
    - intros ([? fresh] & ? & share & keeping & ? & below). repeat apply conj; auto; [|lia|].
      + intros slot g ?. rewrite unchanged by lia. now apply fresh.
      + exists share. repeat apply conj; auto; [|eapply IH; eauto with zarith].
        intros slot at_border []%keeping. now rewrite unchanged by lia.
  Qed.

  Lemma accounts_instead (done : labeling -> Prop) gs lowest lower_still frames :
    forall top (open instead : labeling -> cost -> Prop),
    (forall x c, lowest ≤ c \/ open x c -> lower_still ≤ c \/ instead x c \/
       in_no_group frames = true /\ (is_labeling m x -> c = total_cost m x -> done x)) ->
    accounts done gs top frames lowest open -> accounts done gs top frames lower_still instead.
  Proof.
    induction frames as [|[n|n before keep_in] later IH]; intros top open instead cases; simpl in *.
    - intros all x valid. specialize (all x valid). specialize (cases x (total_cost m x)).
      intuition.
    - intros (? & ? & below). do 2 (split; auto). revert below. apply IH.
      intros x c. specialize (cases x c). tauto.
    - intros (? & ? & share & ? & inner & ?). do 2 (split; auto). exists share.
      split; [|split]; auto.
      intros x []%inner%cases; intuition discriminate.
  Qed.

  Lemma accounts_covered done gs lowest frames top (open instead : labeling -> cost -> Prop) :
    accounts done gs top frames lowest open -> (forall x c, open x c -> instead x c) ->
    accounts done gs top frames lowest instead.
  Proof. intros all ?. revert all. apply accounts_instead. intuition. Qed.

  Lemma accounts_free done gs top frames lowest open :
    accounts done gs top frames lowest open ->
    accounts done gs (free_slot frames) frames lowest open.
  Proof. destruct frames as [|[]]; simpl; intuition. Qed.

  Lemma more_done (done more : labeling -> Prop) w :
    (forall x, done x -> more x) -> is_complete_so_far done w -> is_complete_so_far more w.
  Proof.
    intros grows [? all]. split; auto. destruct (current w).
    - destruct all. split; eauto using accounts_later.
    - intros x []%all; auto.
  Qed.

  Lemma sound_with_state gs n p at_ :
    is_sound gs n -> tidy p -> keeps (terms (state n)) (terms p) ->
      is_sound gs (with_state n p at_).
  Proof. intros [] ? ?. split; simpl; eauto using stays_current. Qed.

  Lemma with_cost_covers gs n share b :
    is_sound gs n -> (forall y, within (state n) y -> b ≤ share y) ->
    is_sound gs (with_cost n b) /\
    forall x c, stands_for (fun y => value (state n) y ⊕ share y) (state n) x c ->
      covers (with_cost n b) x c.
  Proof.
    intros sound under. pose proof sound as [ok _].
    split; [apply sound_with_state; auto; now apply add_cost_tidy|].
    intros x c (y & ? & ? & ?). exists y. repeat split; auto. cbn [with_cost with_state state].
    rewrite add_cost_value by assumption. eauto using at_most_trans.
  Qed.

  (* ---- Rule by rule ---- *)

  Context (done : labeling -> Prop) (w : walk) (n : node).
  Context (trusted : is_trusted (memory w)) (sound : is_sound (groups (memory w)) n).
  Context (all : accounts done (groups (memory w)) (end_slot n) (waiting w) (lowest_leaf w)
    (covers n)).
  Let ok : tidy (state n) := proj1 sound.

  Lemma after_relaxing p at_ :
    relaxes (state n) p -> is_complete_so_far done (go_to w (without_groups w p at_)).
  Proof.
    intros [? same_left ?]. split; [|split; [split|]]; simpl; auto; [lia|].
    eapply accounts_free, accounts_covered; eauto. intros x c (y & ? & ? & ?). exists y. simpl. rewrite same_left.
    eauto using at_most_trans.
  Qed.

  Lemma after_move source target on how next :
    take_move w n source target on how = Ok next -> is_complete_so_far done (go_to w next).
  Proof.
    unfold take_move. passed scopes. passed reach. passed differ. passed result with p.
    intros [= <-].
    eauto using after_relaxing, move_relaxes.
  Qed.

  Lemma after_drop s next : take_drop w n s = Ok next -> is_complete_so_far done (go_to w next).
  Proof.
    unfold take_drop. passed scopes. passed reach. intros [= <-].
    auto using after_relaxing, drop_relaxes.
  Qed.

  Lemma after_prefer wishes next :
    lists_best = false -> take_prefer n wishes = Ok next -> is_complete_so_far done (go_to w next).
  Proof.
    intro may_lose. unfold take_prefer. passed scopes. passed reach. passed result with p.
    intros [= <-].
    apply prefer_keeps_a_best in result as (? & same_terms & replaced); auto.
    split; [|split]; simpl; auto; [apply sound_with_state; rewrite ?same_terms; auto|].
    eapply accounts_covered; eauto. intros x c (y & (z & ? & ?)%replaced & ? & _). exists z. simpl.
    rewrite same_terms. split; [|split]; [assumption|eauto using at_most_trans|congruence].
  Qed.

  Lemma after_branch v first next :
    take_branch w n v first = Ok next -> is_complete_so_far done next.
  Proof.
    unfold take_branch. passed scopes. passed reach. passed among. passed proper. intros [= <-].
    destruct (settle_tidy _ ok) as [? [same_left same_sum ?]].
    assert (forall stays,
      is_sound (groups (memory w)) (with_state n (narrow (settle (state n)) v stays) (spot n))).
    { intro. apply sound_with_state; rewrite ?narrow_terms; auto using narrow_tidy. }
    split; [|split]; simpl; auto. do 2 (split; auto). eapply accounts_covered; eauto.
    intros x c (y & inner & ? & ?). rewrite <- same_left in inner.
    destruct (has (index (y v)) (set_of first)) eqn:side; [left|right]; exists y; simpl;
      rewrite narrow_terms, same_sum; repeat split; auto; apply narrow_within; now rewrite ?side.
  Qed.

  Lemma after_group listed next : take_group w n listed = Ok next -> is_complete_so_far done next.
  Proof.
    unfold take_group. passed scopes. passed reach. passed several. intros [= <-].
    destruct (declared _ listed ok).
    split; [|split; [split|]]; cbn -[declare]; auto using with_group_trusted.
    - intros slot g ?. look_up; [now intros [= <-]|]. apply sound.
      assert (slot <> end_slot n) by congruence. lia.
    - revert all. apply accounts_later; auto; [lia|]. intros. look_up. lia.
  Qed.

  Lemma taken_apart slot inner outer at_border (gs := groups (memory w)) :
    first_slot n <= slot -> take_apart w n slot = Ok (inner, outer, at_border) ->
    let share y := value (state inner) y in
    is_sound gs inner /\ is_sound gs outer /\ end_slot inner = end_slot n /\
      end_slot outer = end_slot n /\
    labels (state inner) = labels (state outer) /\
      may_keep gs outer share (Some (slot, at_border)) /\
    (forall b y, kept_for (memory w) slot at_border = Some b -> within (state outer) y ->
      b ≤ share y) /\
    accounts done gs (end_slot n) (waiting w) (lowest_leaf w)
      (stands_for (fun y => value (state outer) y ⊕ share y) (state outer)).
  Proof.
    intro. unfold take_apart. passed in_range. passed found with g. passed reach. passed ready.
    destruct (trusted _ _ found) as [closed bounds]. apply Nat.ltb_lt in in_range.
    assert (is_current g (terms (state n))) by (apply (proj2 sound slot); auto).
    intros [= <- <- <-]. cbn [with_state state end_slot].
    split; [apply sound_with_state; auto; now apply part_tidy|].
    split; [apply sound_with_state; auto; now apply rest_tidy|]. do 3 (split; auto).
    split; [|split].
    - intros ? ? [= <- <-]. split; auto. intros h b ?.
      replace h with g by (unfold group_at, gs in *; congruence).
      now apply (keep_holds g (state n)).
    - intros b y ?%bounds. now apply (reuse_holds g (state n)).
    - eapply accounts_covered; eauto. intros x c (y & ?). exists y. now rewrite <- value_in_parts.
  Qed.

  Lemma after_prove slot keep next :
    first_slot n <= slot -> take_prove w n slot keep = Ok next -> is_complete_so_far done next.
  Proof.
    intro. unfold take_prove. passed apart with parts. destruct parts as [[inner outer] at_border].
    intros [= <-].
    apply taken_apart in apart as (? & ? & inner_end & outer_end & same_left & ? & _ & ?); auto.
    split; [|split]; cbn -[at_most]; auto. rewrite inner_end, outer_end. do 2 (split; auto).
    exists (fun y => value (state inner) y). split; [now destruct keep|split; auto].
    intros x ?. right. exists x. now rewrite same_left, at_most_refl.
  Qed.

  Lemma after_reuse slot next :
    first_slot n <= slot -> take_reuse w n slot = Ok next -> is_complete_so_far done next.
  Proof.
    intro. unfold take_reuse. passed apart with parts. destruct parts as [[inner outer] at_border].
    passed found with b. intros [= <-].
    apply taken_apart in apart as (_ & rest_sound & _ & outer_end & _ & _ & under & ?); auto.
    destruct (with_cost_covers _ _ _ b rest_sound (fun y => under b y found)).
    split; [|split]; simpl; auto. rewrite outer_end. eapply accounts_covered; eauto.
  Qed.

  Lemma after_node lowest :
    accounts done (groups (memory w)) (end_slot n) (waiting w) lowest (fun _ _ => False) ->
    is_complete_so_far done (next_node w lowest).
  Proof.
    unfold next_node. clear all.
    destruct (waiting w) as [|[second|outer before keep_in] later]; cbn [accounts].
    - intro every. split; auto. intros x ?%every. simpl. tauto.
    - intros (? & _ & ?). split; [|split]; simpl; auto. eapply accounts_covered; eauto. simpl.
      tauto.
    - intros (rest_sound & _ & share & keeping & inner & ?).
      assert (under : forall y, within (state outer) y ->
        lowest ≤ share y) by now intros y []%inner.
      destruct (with_cost_covers _ _ _ _ rest_sound under).
      destruct keep_in as [[slot at_border]|]; (split; [|split]); simpl;
        eauto using accounts_covered.
      apply with_bound_trusted; auto. intros g ?. now apply (keeping slot at_border).
  Qed.

  Context (is_listed : problem -> cost -> bool).
  Context (listed_is_done : forall p b x,
    is_listed p b = true -> is_labeling m x -> within p x -> b ≤ total_cost m x -> done x).

  Lemma after_leaf : is_complete_so_far done (take_leaf lists_best is_listed w n).
  Proof.
    assert (under : forall y c, within (state n) y -> value (state n) y ≤ c -> bound (state n) ≤ c)
      by eauto using at_most_trans, bound_holds.
    unfold take_leaf.
    destruct (_ && _) eqn:exempt; apply after_node; revert all; apply accounts_instead;
      intros x c [|(y & ? & ? & itself)]; eauto.
    apply andb_prop in exempt as [[->%itself ?]%andb_prop ?]. right. right. split; auto.
    intros ? ->. eauto.
  Qed.
End Invariant.

Theorem no_labeling_is_lost m lists_best (done : labeling -> Prop) is_listed w r next :
  (forall p b x, is_listed p b = true -> is_labeling m x -> within p x -> b ≤ total_cost m x ->
    done x) ->
  is_complete_so_far m lists_best done w -> take_rule lists_best is_listed w r = Ok next ->
  is_complete_so_far m lists_best done next.
Proof.
  intros ? [trusted so_far]. unfold take_rule. passed present with n. destruct so_far, r.
  - passed result with changed. intros [= <-]. eapply after_move; eauto.
  - passed result with changed. intros [= <-]. eapply after_drop; eauto.
  - now apply after_branch.
  - intros [= <-]. now apply after_leaf.
  - passed may_lose. passed result with changed. intros [= <-]. eapply after_prefer; eauto. lia.
  - now apply after_group.
  - apply after_prove; auto with arith.
  - apply after_reuse; auto with arith.
Qed.
