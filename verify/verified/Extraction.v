(* Writes the checker as OCaml. Each line here is trusted: it says that an OCaml function computes
   a Coq one. Z becomes Zarith's integer. A nat becomes a machine integer, which cannot overflow:
   each is a count of things in memory, or an index under 2^32, or a sum of a few such. *)
From Coq Require Import Extraction ExtrOcamlBasic.
From Lpmap Require Import Checker.

Extract Inductive nat => "int" ["0" "Stdlib.succ"] "Mapping.match_nat".
Extract Inlined Constant Init.Nat.add => "(+)".
Extract Inlined Constant Init.Nat.sub => "Mapping.monus".
Extract Inlined Constant Nat.eqb => "((=) : int -> int -> bool)".
Extract Inlined Constant Nat.ltb => "((<) : int -> int -> bool)".

Extract Inductive positive => "Mapping.positive" ["Mapping.XI" "Mapping.XO" "Mapping.XH"].
Extract Inlined Constant index => "Mapping.index".

Extract Inductive Z =>
  "Mapping.Z.t" ["Mapping.Z.zero" "Mapping.z_pos" "Mapping.z_neg"] "Mapping.match_z".
Extract Inlined Constant Z.add => "Mapping.Z.add".
Extract Inlined Constant Z.sub => "Mapping.Z.sub".
Extract Inlined Constant Z.mul => "Mapping.Z.mul".
Extract Inlined Constant Z.opp => "Mapping.Z.neg".
Extract Inlined Constant Z.gcd => "Mapping.Z.gcd".
Extract Inlined Constant Z.eqb => "Mapping.Z.equal".
Extract Inlined Constant Z.leb => "Mapping.Z.leq".
Extract Inlined Constant Z.ltb => "Mapping.Z.lt".

Extraction "proved.ml" start step finish energy.
