(* The rules [move] and [drop]. *)
From Lpmap Require Export Bound Result.

Record relaxes (p q : problem) : Prop := {
  stays_tidy : tidy q;
  labels_stay : labels q = labels p;
  value_falls : forall x, within p x -> value q x ≤ value p x
}.

(* A term's number, and the scope that it gets if it is new. *)
Definition name := (positive * list nat)%type.
Definition named (p : problem) (n : name) : term := term_at p (fst n) (snd n).

Definition add_to (p : problem) (target : name) (g : table) : problem :=
  let t := named p target in set_entries p (fst target) t (add (entries_left p t) g).

Lemma add_to_tidy p target g :
  tidy p -> over (variables (named p target)) g -> tidy (add_to p target g).
Proof. intros. apply set_entries_tidy; auto. apply over_add; auto. now apply over_left. Qed.

Lemma add_to_value p target g x :
  tidy p -> within p x -> value (add_to p target g) x = value p x ⊕ entry g x.
Proof.
  intros. unfold add_to, named. set (new := add _ g).
  destruct (set_entries_value p (fst target) (snd target) new x) as (others & -> & ->).
  unfold new. rewrite entry_add, entry_left by assumption. clear. costs.
Qed.

Definition add_cost (p : problem) (c : cost) : problem := add_to p (xH, []) (constant c).

Lemma add_cost_tidy p c : tidy p -> tidy (add_cost p c) /\ keeps (terms p) (terms (add_cost p c)).
Proof. split; [now apply add_to_tidy|]. intros k t ?. simpl. look_up. eauto. Qed.

Lemma add_cost_value p c x : tidy p -> within p x -> value (add_cost p c) x = value p x ⊕ c.
Proof. intros. unfold add_cost. now rewrite add_to_value, entry_constant. Qed.

(* ---- move ---- *)

Inductive amount := Numbers (numbers : list Z) | Min.

(* The function that is moved, and what stays in the source. *)
Definition divide (p : problem) (source : term) (set : list nat) (how : amount) :
  option (table * table) :=
  let whole := entries_left p source in
  match how with
  | Numbers numbers =>
    match fill (axes_of p set) numbers
      with Some (g, []) => Some (g, subtract whole g) | _ => None end
  | Min =>
    if subset (variables source) set
    then Some (whole, transform (fun c => if is_finite c then zero else c) whole)
    else let g := min_marginal set whole in Some (g, subtract whole g)
  end.

Lemma divides p source set how g stays x (whole := entries_left p source) :
  over (variables source) whole -> incl set (variables source) ->
    divide p source set how = Some (g, stays) ->
  over set g /\ over (variables source) stays /\ entry stays x ⊕ entry g x = entry whole x.
Proof.
  intros covered smaller. unfold divide. fold whole. clearbody whole.
  assert (subtracts : forall g, over set g -> (entry g x = Infinite -> entry whole x = Infinite) ->
    over set g /\ over (variables source) (subtract whole g) /\
    entry (subtract whole g) x ⊕ entry g x = entry whole x).
  { intros h ? only_if. repeat split; unfold subtract; eauto using over_more.
    rewrite entry_add, entry_transform. clear - only_if.
    destruct (entry h x); [|rewrite only_if by reflexivity]; costs. }
  destruct how;
    [destruct (fill _ _) as [[h []]|] eqn:found; try easy|destruct (subset _ _) eqn:all];
    intros [= <- <-].
  - apply (filled set x) in found as []; [|apply axes_variables]. now apply subtracts.
  - repeat split; eauto using over_more, subset_incl. rewrite entry_transform. clear. costs.
  - apply subtracts; [apply over_min_marginal|].
    pose proof (min_marginal_bounds x whole set) as under. clear - under. intros. costs.
Qed.

Definition move (p : problem) (source target : name) (set : list nat) (how : amount) :
  result problem :=
  let giver := named p source in
  require subset set (variables giver) else NotShared;
  given (g, stays) <- divide p giver set how else WrongCount;
  let taken := set_entries p (fst source) giver stays in
  require subset set (variables (named taken target)) else NotShared;
  Ok (add_to taken target g).

Theorem move_relaxes p source target set how q :
  tidy p -> move p source target set how = Ok q -> relaxes p q.
Proof.
  intro ok. unfold move. passed in_source. passed divided with halves. destruct halves as [g stays].
  passed in_target. intros [= <-]. apply subset_incl in in_source, in_target.
  pose proof (fun x => divides _ _ _ _ _ _ x (over_left p _ _ ok) in_source divided) as adds_up.
  destruct (adds_up (fun _ => 0)) as (? & ? & _).
  assert (tidy (set_entries p (fst source) (named p source) stays)) by now apply set_entries_tidy.
  split; [eauto using add_to_tidy, over_more|reflexivity|].
  intros x left. rewrite add_to_value by assumption. destruct (adds_up x) as (_ & _ & sum).
  unfold named.
  destruct (set_entries_value p (fst source) (snd source) stays x) as (others & -> & ->).
  rewrite entry_left in sum by assumption. rewrite <- sum. clear. costs.
Qed.

(* ---- drop ---- *)

Definition forget (p : problem) (k : positive) (s : list nat) : problem :=
  {| labels := labels p; terms := terms p; mentions := mention k None s (mentions p);
    floors := floors p;
     moved := put k None (moved p); narrowed := narrowed p |}.

Lemma forget_tidy p k s : tidy p -> get k (terms p) = None -> tidy (forget p k s).
Proof.
  intros [? ? mentioned holds ?] gone. split; auto; unfold terms_with; simpl.
  - intros j t v ?. rewrite get_mention. look_up. now apply mentioned.
  - intros j t ?. look_up. now apply holds.
Qed.

Definition drop (p : problem) (n : name) : problem :=
  let t := named p n in
  let keys := put (fst n) (Some tt) Empty in
  add_cost (forget (rest keys p (floors (part keys p))) (fst n) (variables t))
    (least (entries_left p t)).

Theorem drop_relaxes p n : tidy p -> relaxes p (drop p n).
Proof.
  intro ok. unfold drop, named. destruct n as [k s]. cbn [fst snd].
  set (keys := put k _ _). set (q := forget _ _ _).
  assert (tidy q).
  { apply forget_tidy; [now apply rest_tidy|]. simpl. rewrite get_without. unfold keys. look_up. }
  split; [now apply add_cost_tidy|reflexivity|]. intros x left.
  rewrite add_cost_value by assumption.
  rewrite (value_in_parts keys p (floors (part keys p)) x).
  apply plus_monotone; [apply at_most_refl|].
  eapply at_most_trans; [apply (least_bounds _ x)|]. rewrite entry_left by assumption.
  simpl. unfold sum_at, keys. rewrite total_select_one. unfold term_at.
  destruct (get k _); apply at_most_refl.
Qed.
