(* The checker: [start], then [step] for each record, and [finish] at "end". *)
From Lpmap Require Export Conclusion Loading Search.

Record header := {
  scale : positive; (* makes the proof's numbers whole; costs are multiplied by it *)
  best : option nat;
  counts_greatest : bool (* from version 2, a bound over every finite energy is infinite *)
}.
Definition wanted (h : header) : nat := match best h with Some k => k | None => 1 end.
Definition lists_best (h : header) : bool := if best h then true else false.

Inductive record := Labeling (x : labeling) | Rule (r : rule).

Definition multiply (n : Z) (c : cost) : cost :=
  match c with Finite z => Finite (n * z) | _ => Infinite end.

Definition magnify (s : positive) (m : model) : model :=
  let n := Z.pos s in
  let magnified f := {| scope := scope f; cost_of := fun key => multiply n (cost_of f key) |} in
  {| label_counts := label_counts m; factors := map magnified (factors m);
     upper_bound := multiply n (upper_bound m); own_count := own_count m |}.

(* What no record changes. *)
Record setting := { costs : model; options : header; own : list nat; grain : Z; ceiling : cost }.
Record checker := { fixed : setting; so_far : listing; position : walk }.

Definition start (m : model) (h : header) : result checker :=
  let scaled := magnify (scale h) m in
  do (p, at_) <- load scaled;
  let ceiling := if counts_greatest h then Finite (greatest_energy (terms p)) else Infinite in
  let root := {| state := p; spot := at_; first_slot := 0; end_slot := 0 |} in
  Ok {| fixed := {| costs := scaled; options := h; own := seq 0 (own_count m);
                    grain := granularity (terms p); ceiling := ceiling |};
        so_far := nothing_listed;
        position := {| current := Some root; waiting := []; lowest_leaf := Infinite;
                       memory := {| groups := Empty; kept := Empty |} |} |}.

Definition step (c : checker) (r : record) : result checker :=
  let s := fixed c in
  match r with
  | Labeling x =>
    do more <- add_labeling (costs s) (wanted (options s)) (so_far c) x;
    Ok {| fixed := s; so_far := more; position := position c |}
  | Rule r =>
    let is_listed := is_listed_leaf (own s) (grain s) (so_far c) in
    do next <- take_rule (lists_best (options s)) is_listed (position c) r;
    Ok {| fixed := s; so_far := so_far c; position := next |}
  end.

Definition finish (c : checker) : result verdict :=
  let s := fixed c in
  let lowest := lowest_leaf (position c) in
  require (if current (position c) then false else true) else Unfinished;
  let others := if at_most lowest (ceiling s) then lowest else Infinite in
  conclude (costs s) (wanted (options s)) (grain s) (so_far c) others.

(* The program does the same, but reads one record at a time. *)
Fixpoint run (c : checker) (records : list record) : result verdict :=
  match records with r :: later => do next <- step c r; run next later | [] => finish c end.

Definition check (m : model) (h : header) (records : list record) : result verdict :=
  do c <- start m h; run c records.
