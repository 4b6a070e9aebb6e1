(* What a checker keeps at a node: the labels left and the terms, with the sum of their floors. *)
From Lpmap Require Export Axes Tree.

Record term := {
  variables : list nat;
  entries : table;
  label_total : nat; (* of its variables when it was made; a smaller one shows that some are gone *)
  floor : cost (* its least entry, as last worked out *)
}.

(* The floors are added in two parts, so that one can be taken out again. *)
Record tally := { finite_sum : Z; infinite_count : Z }.

Record problem := {
  labels : tree (list nat);
  terms : tree term; (* by a number of their own; the constant's is 1 *)
  mentions : tree (tree positive); (* for each variable, the numbers of its terms *)
  floors : tally;
  moved : tree positive; (* terms whose floor may be wrong *)
  narrowed : list nat (* variables whose terms' floors may be too low *)
}.

Definition labels_in (all : tree (list nat)) (v : nat) : list nat :=
  match get (index v) all with Some ((_ :: _) as some) => some | _ => [0] end.
Notation labels_left p := (labels_in (labels p)).
Definition axes_of (p : problem) (s : list nat) : axes := map (fun v => (v, labels_left p v)) s.
Definition terms_with (p : problem) (v : nat) : tree positive := branch_at (index v) (mentions p).

Definition inside (all : tree (list nat)) (x : labeling) := forall v, In (x v) (labels_in all v).
Notation within p := (inside (labels p)).
Definition sum_at (x : labeling) : tree term -> cost := total (fun t => entry (entries t) x).
Notation value p x := (sum_at x (terms p)).

Definition finite_floor (t : term) : Z := finite_part (floor t).
Definition infinite_floor (t : term) : Z := if is_finite (floor t) then 0%Z else 1%Z.
Definition tally_of (m : tree term) : tally :=
  {| finite_sum := count finite_floor m; infinite_count := count infinite_floor m |}.

Definition has_floor (p : problem) (t : term) :=
  forall x, within p x -> floor t ≤ entry (entries t) x.

(* The invariant, where the floors of the terms in [stale] may be wrong. *)
Record tidy_but (stale : positive -> Prop) (p : problem) : Prop := {
  labels_ascend : forall v, ascending (labels_left p v);
  terms_are_over : forall k t, get k (terms p) = Some t -> over (variables t) (entries t);
  terms_are_mentioned : forall k t v,
    get k (terms p) = Some t -> In v (variables t) -> get k (terms_with p v) = Some k;
  floors_hold : forall k t, get k (terms p) = Some t -> stale k \/ has_floor p t;
  floors_add_up : floors p = tally_of (terms p)
}.
Definition tidy (p : problem) := tidy_but (fun k => get k (moved p) = Some k) p.

(* Of the terms that remain, only the constant has changed. *)
Definition keeps (before after : tree term) := forall k t,
  k <> xH -> get k after = Some t -> exists old, get k before = Some old /\ entries old = entries t.

Lemma keeps_refl m : keeps m m.
Proof. red; eauto. Qed.

Lemma keeps_trans a b c : keeps a b -> keeps b c -> keeps a c.
Proof. intros ab bc k t ? (u & found & <-)%bc; auto. Qed.
#[export] Hint Resolve keeps_refl : core.

Lemma some_label all v : In (hd 0 (labels_in all v)) (labels_in all v).
Proof. unfold labels_in. destruct (get _ all) as [[]|]; simpl; auto. Qed.

Lemma axes_fit stale p s x : tidy_but stale p -> within p x -> fits x (axes_of p s).
Proof. intros [] ?. apply Forall_map, Forall_forall. simpl. auto. Qed.

Lemma axes_variables p s : incl (map fst (axes_of p s)) s.
Proof. unfold axes_of. now rewrite map_map, map_id. Qed.

(* ---- Changing a term ---- *)

Definition term_at (p : problem) (k : positive) (s : list nat) : term :=
  match get k (terms p) with
  | Some t => t
  | None => {| variables := s; entries := Entry 0; label_total := 0; floor := zero |}
  end.

Definition labels_now (p : problem) (t : term) : nat :=
  fold_left (fun n v => n + length (labels_left p v)) (variables t) 0.

Definition entries_left (p : problem) (t : term) : table :=
  if labels_now p t =? label_total t then entries t
  else restrict (axes_of p (variables t)) (entries t).

Lemma entry_left p t x : tidy p -> within p x -> entry (entries_left p t) x = entry (entries t) x.
Proof. intros. unfold entries_left. destruct (_ =? _); eauto using entry_restrict, axes_fit. Qed.

Lemma over_left p k s : tidy p -> over (variables (term_at p k s)) (entries_left p (term_at p k s)).
Proof.
  intros []. assert (over (variables (term_at p k s)) (entries (term_at p k s))).
  { unfold term_at. destruct (get k (terms p)) eqn:?; simpl; eauto. }
  unfold entries_left. destruct (_ =? _); auto using over_restrict.
Qed.

Definition mention (k : positive) (new : option positive) : list nat -> _ -> tree (tree positive) :=
  fold_left (fun all v => put (index v) (Some (put k new (branch_at (index v) all))) all).

Lemma get_mention k new j v s : forall all,
  get j (branch_at (index v) (mention k new s all)) =
  if (j =? k)%positive && member v s then new else get j (branch_at (index v) all).
Proof.
  unfold mention. induction s as [|w s IH]; intro all; simpl; [now rewrite andb_false_r|].
  rewrite IH. unfold branch_at. rewrite get_put.
  destruct (Nat.eqb_spec v w), (member v s); look_up; simpl; look_up.
Qed.

(* [old] is what [term_at] gave. *)
Definition set_entries (p : problem) (k : positive) (old : term) (new : table) : problem := {|
  labels := labels p;
  terms := put k (Some {| variables := variables old; entries := new;
                          label_total := labels_now p old; floor := floor old |}) (terms p);
  mentions :=
    if has k (terms p) then mentions p else mention k (Some k) (variables old) (mentions p);
  floors := floors p;
  moved := match get k (moved p) with
           | Some j => if (j =? k)%positive then moved p else put k (Some k) (moved p)
           | None => put k (Some k) (moved p)
           end;
  narrowed := narrowed p
|}.

Lemma set_entries_tidy p k s new :
  tidy p -> over (variables (term_at p k s)) new -> tidy (set_entries p k (term_at p k s) new).
Proof.
  intros [? ? mentioned holds adds_up] ?.
  split; unfold terms_with, has, has_floor in *; simpl; auto.
  - intros j t found. look_up; eauto. now injection found as <-.
  - intros j t v. unfold has, term_at.
    destruct (get k (terms p)) eqn:?; rewrite ?get_mention; look_up; simpl; eauto;
      intros [= <-]; simpl; eauto. now intros ->%member_in.
  - intros j t found. destruct (get k (moved p)) eqn:?; look_up; look_up; eauto.
  - rewrite adds_up. unfold tally_of, term_at. rewrite !count_put.
    unfold finite_floor, infinite_floor. destruct (get k (terms p)); simpl; f_equal; lia.
Qed.

Lemma set_entries_value p k s new x : exists others,
  value p x = entry (entries (term_at p k s)) x ⊕ others /\
  value (set_entries p k (term_at p k s) new) x = entry new x ⊕ others.
Proof.
  unfold sum_at. cbn [set_entries terms]. set (t := Build_term _ _ _ _).
  destruct (total_put (fun t => entry (entries t) x) k (Some t) (terms p)) as (others & -> & ->).
  exists others. unfold term_at. now destruct (get k (terms p)).
Qed.

(* ---- Removing labels ---- *)

Definition narrow (p : problem) (v : nat) (stays : nat -> bool) : problem :=
  match filter stays (labels_left p v) with
  | [] => p
  | some =>
    {| labels := put (index v) (Some some) (labels p); terms := terms p; mentions := mentions p;
               floors := floors p; moved := moved p; narrowed := v :: narrowed p |}
  end.

Lemma narrow_terms p v stays : terms (narrow p v stays) = terms p.
Proof. unfold narrow. now destruct (filter _ _). Qed.

Lemma narrow_labels p v stays w :
  labels_left (narrow p v stays) w = labels_left p w \/
  w = v /\ labels_left (narrow p v stays) w = filter stays (labels_left p v).
Proof.
  unfold narrow. destruct (filter _ _); auto. simpl. unfold labels_in. look_up; auto.
Qed.

Lemma narrow_within p v stays x : within p x -> stays (x v) = true -> within (narrow p v stays) x.
Proof.
  intros ? ? w. destruct (narrow_labels p v stays w) as [->|[-> ->]]; auto. now apply filter_In.
Qed.

Lemma narrow_tidy p v stays : tidy p -> tidy (narrow p v stays).
Proof.
  intros [? ? ? holds ?]. pose proof (narrow_labels p v stays) as cases.
  assert (forall w, ascending (labels_left (narrow p v stays) w)).
  { intro w. destruct (cases w) as [->|[-> ->]]; auto using ascending_filter. }
  assert (forall x, within (narrow p v stays) x -> within p x).
  { intros x left w. specialize (left w). destruct (cases w) as [<-|[-> same]]; auto.
    rewrite same in left. now apply filter_In in left. }
  unfold narrow in *. destruct (filter _ _); split; auto.
  intros k t []%holds; unfold has_floor; auto.
Qed.

(* ---- A part of the terms, and the rest ---- *)

Definition with_terms (p : problem) (m : tree term) (sum : tally) : problem :=
  {| labels := labels p; terms := m; mentions := mentions p; floors := sum;
     moved := moved p; narrowed := narrowed p |}.

Definition part {B} (keys : tree B) (p : problem) : problem :=
  let chosen := select keys (terms p) in with_terms p chosen (tally_of chosen).

(* [taken] is the tally of the part. *)
Definition rest {B} (keys : tree B) (p : problem) (taken : tally) : problem :=
  with_terms p (without keys (terms p))
    {| finite_sum := finite_sum (floors p) - finite_sum taken;
       infinite_count := infinite_count (floors p) - infinite_count taken |}.

Lemma with_terms_tidy p m : tidy p -> (forall k t, get k m = Some t -> get k (terms p) = Some t) ->
  tidy (with_terms p m (tally_of m)) /\ keeps (terms p) m.
Proof. intros [? ? ? holds ?] among. split; [split|red]; simpl; eauto. Qed.

Lemma part_tidy {B} (keys : tree B) p :
  tidy p -> tidy (part keys p) /\ keeps (terms p) (terms (part keys p)).
Proof.
  intro. apply with_terms_tidy; auto. intros k t. simpl. rewrite get_select.
  now destruct (get k keys).
Qed.

Lemma rest_tidy {B} (keys : tree B) p (others := rest keys p (floors (part keys p))) :
  tidy p -> tidy others /\ keeps (terms p) (terms others).
Proof.
  intro ok. unfold others, rest. rewrite (floors_add_up _ _ ok). simpl. rewrite <- !count_without.
  apply with_terms_tidy; auto. intros k t. rewrite get_without. now destruct (get k keys).
Qed.

Lemma value_in_parts {B} (keys : tree B) p taken x :
  value p x = value (rest keys p taken) x ⊕ value (part keys p) x.
Proof. apply total_parts. Qed.
