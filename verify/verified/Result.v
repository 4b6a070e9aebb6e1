(* Why a certificate is rejected. *)
Inductive fault :=
  | BadModel | BadScope | OutOfReach | SameTerm | NotShared | WrongCount | BadLabels | NotDominated
  | NoDominanceInBest | BadGroup | NoSuchGroup | GroupNotReady | NothingKept | BadLabeling
  | TooManyLabelings | ListedTwice | NotByEnergy | AfterLastLeaf | Unfinished.

Inductive result (A : Type) := Ok (a : A) | Fault (why : fault).
Arguments Ok {A}.
Arguments Fault {A}.

Notation "'require' test 'else' why ; next" := (if test then next else Fault why)
  (at level 200, why at level 0, right associativity).
Notation "'given' x <- found 'else' why ; next" :=
  (match found with Some x => next | None => Fault why end)
  (at level 200, x pattern, why at level 0, right associativity).
Notation "'do' x <- first ; next" := (match first with Ok x => next | Fault why => Fault why end)
  (at level 200, x pattern, right associativity).

(* For a goal [rule = Ok _ -> _]: names what the rule's next condition showed. *)
Tactic Notation "passed" ident(fact) :=
  cbv zeta;
  lazymatch goal with
  | |- match ?test with _ => _ end = Ok _ -> _ => destruct test eqn:fact; [|discriminate]
  end.
Tactic Notation "passed" ident(fact) "with" ident(x) :=
  cbv zeta;
  lazymatch goal with
  | |- match ?test with _ => _ end = Ok _ -> _ => destruct test as [x|] eqn:fact; [|discriminate]
  end.
