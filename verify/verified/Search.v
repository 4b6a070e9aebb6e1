(* The tree of nodes: what each record does. SearchProof.v shows that no labeling is lost. *)
From Lpmap Require Export Dominance Groups Place.

Inductive rule :=
  | Move (source target : list nat) (on : option (list nat)) (how : amount)
  | Drop (s : list nat)
  | Branch (v : nat) (first : list nat)
  | Leaf
  | Prefer (all : list preference)
  | Group (listed : list nat)
  | Prove (number : nat) (keep : bool)
  | Reuse (number : nat).

(* Its groups are those in the slots from [first_slot] to before [end_slot]. *)
Record node := { state : problem; spot : place; first_slot : nat; end_slot : nat }.

(* A node that waits: the second of a branch, or the one around a group that is being proved. *)
Inductive frame :=
  | Second (n : node)
  | Outside (n : node) (lowest : cost) (keep_in : option (nat * list nat)).

Record walk := {
  current : option node; (* none after the last leaf *)
  waiting : list frame;
  lowest_leaf : cost; (* of the innermost group being proved, or else of the whole tree *)
  memory : store
}.

Definition with_state (n : node) (p : problem) (at_ : place) : node :=
  {| state := p; spot := at_; first_slot := first_slot n; end_slot := end_slot n |}.

(* The slots that no waiting node needs are used again. *)
Definition free_slot (frames : list frame) : nat :=
  match frames with (Second n | Outside n _ _) :: _ => end_slot n | [] => 0 end.
Definition without_groups (w : walk) (p : problem) (at_ : place) : node :=
  let slot := free_slot (waiting w) in
  {| state := p; spot := at_; first_slot := slot; end_slot := slot |}.

Definition go_to (w : walk) (n : node) : walk :=
  {| current := Some n; waiting := waiting w; lowest_leaf := lowest_leaf w; memory := memory w |}.

Definition take_move (w : walk) (n : node) (source target : list nat) (on : option (list nat))
    (how : amount) :=
  let set := match on with Some set => set | None => filter (fun v => member v target) source end in
  require is_scope (spot n) source && is_scope (spot n) target && ascends set else BadScope;
  require reaches_term (spot n) source && reaches_term (spot n) target else OutOfReach;
  require negb (same source target) else SameTerm;
  let giver := name_of (spot n) source in
  let taker := name_of (snd giver) target in
  do p <- move (state n) (fst giver) (fst taker) set how;
  Ok (without_groups w p (snd taker)).

Definition take_drop (w : walk) (n : node) (s : list nat) :=
  require is_scope (spot n) s && negb (same s []) else BadScope;
  require reaches_term (spot n) s else OutOfReach;
  Ok (without_groups w (drop (state n) (fst (name_of (spot n) s))) (with_number (spot n) s None)).

Definition take_prefer (n : node) (all : list preference) :=
  require is_scope (spot n) (map subject all) else BadScope;
  require reaches_each (spot n) (map subject all) else OutOfReach;
  do p <- prefer (state n) all;
  Ok (with_state n p (spot n)).

Definition take_branch (w : walk) (n : node) (v : nat) (first : list nat) :=
  let some := labels_left (state n) v in
  let chosen := set_of first in
  let is_first a := has (index a) chosen in
  require is_scope (spot n) [v] else BadScope;
  require reaches_each (spot n) [v] else OutOfReach;
  require same first (filter is_first some) else BadLabels;
  require negb (same first [] || same first some) else BadLabels;
  let p := settle (state n) in
  let child stays := with_state n (narrow p v stays) (spot n) in
  Ok {| current := Some (child is_first);
        waiting := Second (child (fun a => negb (is_first a))) :: waiting w;
        lowest_leaf := lowest_leaf w; memory := memory w |}.

Definition take_group (w : walk) (n : node) (listed : list nat) :=
  require is_scope (spot n) listed else BadScope;
  require reaches_each (spot n) listed else OutOfReach;
  require negb (existsb (fun v => is_single (labels_left (state n) v)) listed) else BadGroup;
  let next := {| state := state n; spot := spot n;
                 first_slot := first_slot n; end_slot := end_slot n + 1 |} in
  Ok {| current := Some next; waiting := waiting w; lowest_leaf := lowest_leaf w;
        memory := with_group (memory w) (end_slot n) (declare (state n) listed) |}.

(* A node with the group's terms, one with the others, and the labels of the border. *)
Definition take_apart (w : walk) (n : node) (slot : nat) : result (node * node * list nat) :=
  require slot <? end_slot n else NoSuchGroup;
  given g <- group_at (memory w) slot else NoSuchGroup;
  require reaches_group (spot n) (members g) else OutOfReach;
  require is_ready g (state n) else GroupNotReady;
  let inner := part (own_terms g) (state n) in
  Ok (with_state n inner (place_inside (spot n) (members g)),
      with_state n (rest (own_terms g) (state n) (floors inner)) (place_after (spot n) (members g)),
      first_labels (state n) (border g)).

Definition with_cost (n : node) (c : cost) : node := with_state n (add_cost (state n) c) (spot n).

Definition take_prove (w : walk) (n : node) (slot : nat) (keep : bool) :=
  do (inner, outer, at_border) <- take_apart w n slot;
  let keep_in := if keep then Some (slot, at_border) else None in
  Ok {| current := Some inner; lowest_leaf := Infinite; memory := memory w;
        waiting := Outside outer (lowest_leaf w) keep_in :: waiting w |}.

Definition take_reuse (w : walk) (n : node) (slot : nat) :=
  do (_, outer, at_border) <- take_apart w n slot;
  given b <- kept_for (memory w) slot at_border else NothingKept;
  Ok (go_to w (with_cost outer b)).

Definition next_node (w : walk) (lowest : cost) : walk :=
  match waiting w with
  | [] => {| current := None; waiting := []; lowest_leaf := lowest; memory := memory w |}
  | Second n :: later =>
    {| current := Some n; waiting := later; lowest_leaf := lowest; memory := memory w |}
  | Outside n before keep_in :: later =>
    {| current := Some (with_cost n lowest); waiting := later; lowest_leaf := before;
       memory := match keep_in with
                 | Some (slot, at_border) => with_bound (memory w) slot at_border lowest
                 | None => memory w
                 end |}
  end.

Definition in_no_group : list frame -> bool :=
  forallb (fun f => match f with Second _ => true | _ => false end).

Section Step.
  (* A proof of the best labelings may lose none, and a leaf that is a listed one does not count. *)
  Context (lists_best : bool) (is_listed : problem -> cost -> bool).

  Definition take_leaf (w : walk) (n : node) : walk :=
    let b := bound (state n) in
    if lists_best && is_listed (state n) b && in_no_group (waiting w)
    then next_node w (lowest_leaf w)
    else next_node w (lesser (lowest_leaf w) b).

  Definition take_rule (w : walk) (r : rule) : result walk :=
    given n <- current w else AfterLastLeaf;
    match r with
    | Move source target on how => do next <- take_move w n source target on how; Ok (go_to w next)
    | Drop s => do next <- take_drop w n s; Ok (go_to w next)
    | Prefer all =>
      require negb lists_best else NoDominanceInBest;
      do next <- take_prefer n all; Ok (go_to w next)
    | Branch v first => take_branch w n v first
    | Leaf => Ok (take_leaf w n)
    | Group listed => take_group w n listed
    | Prove number keep => take_prove w n (first_slot n + number) keep
    | Reuse number => take_reuse w n (first_slot n + number)
    end.
End Step.
