(* What a verdict claims. *)
From Coq Require Export Sorted.
From Lpmap Require Export Model.

Inductive status := Optimal | Infeasible | Bounded.
Record verdict := { outcome : status; lower : cost; upper : cost; listed : list labeling }.

(* A proof may use a finer unit than the model's, so both bounds are [scale] times an energy. *)
Definition times (scale : positive) (c : cost) : cost :=
  match c with Finite z => Finite (Z.pos scale * z) | Infinite => Infinite end.

(* [k] is the number of best labelings that were asked for, and otherwise 1. *)
Record is_true (m : model) (scale : positive) (k : nat) (v : verdict) : Prop := {
  lower_is_a_bound : forall x, is_labeling m x -> lower v ≤ times scale (energy m x);
  listed_are_labelings : Forall (is_labeling m) (listed v);
  upper_is_the_first : upper v = times scale (hd Infinite (map (energy m) (listed v)));

  none_is_finite : outcome v = Infeasible -> forall x, is_labeling m x -> energy m x = Infinite;
  none_is_better : outcome v = Optimal ->
    exists y others, listed v = y :: others /\ energy m y <> Infinite /\
      forall x, is_labeling m x -> energy m y ≤ energy m x;

  listed_are_few : length (listed v) <= k;
  listed_ascend : Sorted (fun x y => energy m x ≤ energy m y) (listed v);
  listed_differ : NoDup (map (own_labels m) (listed v));
  listed_are_the_best : outcome v = Optimal -> forall x, is_labeling m x ->
    nth (k - 1) (map (energy m) (listed v)) Infinite ≤ energy m x \/
    exists y, In y (listed v) /\ own_labels m y = own_labels m x /\ energy m y ≤ energy m x
}.
