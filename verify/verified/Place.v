(* The numbers of a node's terms, and the variables that its records may name. The format's rules
   need these, but soundness does not, so nothing is proved here. *)
From Lpmap Require Export Moves.

Record place := {
  numbers : tree positive; (* by scope *)
  next_number : positive;
  variable_count : nat;
  region : option (tree nat); (* the group that is being proved *)
  counted : tree nat
}.

Definition first_place (count : nat) : place :=
  {| numbers := put (key_of []) (Some xH) Empty; next_number := 2; variable_count := count;
     region := None; counted := Empty |}.

(* A scope's differences make a shorter key than its variables. *)
Fixpoint gaps (last : nat) (s : list nat) : list nat :=
  match s with v :: rest => v - last :: gaps (v + 1) rest | [] => [] end.

Definition with_number (at_ : place) (s : list nat) (k : option positive) : place :=
  {| numbers := put (key_of (gaps 0 s)) k (numbers at_); next_number := Pos.succ (next_number at_);
     variable_count := variable_count at_; region := region at_; counted := counted at_ |}.

Definition name_of (at_ : place) (s : list nat) : name * place :=
  match get (key_of (gaps 0 s)) (numbers at_) with
  | Some k => ((k, s), at_)
  | None => let k := mirror (next_number at_) 1 in ((k, s), with_number at_ s (Some k))
  end.

Definition is_scope (at_ : place) (s : list nat) : bool :=
  ascends s && forallb (fun v => v <? variable_count at_) s.

Definition in_region (at_ : place) (v : nat) : bool :=
  match region at_ with Some inner => has (index v) inner | None => true end.
Definition is_counted (at_ : place) (v : nat) : bool := has (index v) (counted at_).

Definition reaches_term (at_ : place) (s : list nat) : bool :=
  match s with [] => true | _ => negb (existsb (is_counted at_) s) && existsb (in_region at_) s end.

Definition reaches_each (at_ : place) (s : list nat) : bool :=
  forallb (fun v => negb (is_counted at_ v) && in_region at_ v) s.

Definition reaches_group (at_ : place) (inner : tree nat) : bool :=
  match select inner (counted at_), region at_ with
  | Empty, Some outer => all_in inner outer
  | Empty, None => true
  | _, _ => false
  end.

Definition with_region (at_ : place) (inner : option (tree nat)) (done : tree nat) : place :=
  {| numbers := numbers at_; next_number := next_number at_; variable_count := variable_count at_;
     region := inner; counted := done |}.
Definition place_inside (at_ : place) (inner : tree nat) :=
  with_region at_ (Some inner) (counted at_).
Definition place_after (at_ : place) (inner : tree nat) :=
  with_region at_ (region at_) (union inner (counted at_)).
