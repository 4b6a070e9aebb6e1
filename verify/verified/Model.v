(* What a model and its energy are. With Verdict.v, this is all that the theorem speaks of. *)
From Coq Require Export Bool List ZArith.
Export ListNotations.

Inductive cost := Finite (z : Z) | Infinite.

Definition plus (a b : cost) : cost :=
  match a, b with Finite p, Finite q => Finite (p + q) | _, _ => Infinite end.
Definition at_most (a b : cost) : bool :=
  match a, b with Finite p, Finite q => (p <=? q)%Z | _, Infinite => true | _, _ => false end.
Infix "⊕" := plus (at level 50, left associativity).
Notation "a ≤ b" := (at_most a b = true) (at level 70).

Record factor := { scope : list nat; cost_of : list nat -> cost }.
Record model := {
  label_counts : list nat; (* of the variables 0, 1, 2, ... *)
  factors : list factor;
  upper_bound : cost; (* an energy that reaches it counts as infinite *)
  own_count : nat (* any later variables were added, to write a function as tables *)
}.

(* A label for each variable, and 0 past the last. *)
Definition labeling := nat -> nat.
Definition is_labeling (m : model) (x : labeling) := forall v, x v < nth v (label_counts m) 1.
Definition own_labels (m : model) (x : labeling) := map x (seq 0 (own_count m)).

Definition total_cost (m : model) (x : labeling) : cost :=
  fold_left (fun sum f => sum ⊕ cost_of f (map x (scope f))) (factors m) (Finite 0).
Definition energy (m : model) (x : labeling) : cost :=
  if at_most (upper_bound m) (total_cost m x) then Infinite else total_cost m x.
