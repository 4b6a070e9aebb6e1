(* Arithmetic on costs, and a tactic that decides it. *)
From Coq Require Export Lia ZifyBool.
From Lpmap Require Export Verdict.

Notation zero := (Finite 0%Z).

Definition lesser (a b : cost) : cost := if at_most a b then a else b.
Definition greater (a b : cost) : cost := if at_most a b then b else a.
Definition is_finite (c : cost) : bool := match c with Finite _ => true | Infinite => false end.
Definition finite_part (c : cost) : Z := match c with Finite z => z | Infinite => 0%Z end.

(* Infinite stays so, which makes an infinite entry stay when something is taken from it. *)
Definition opposite (c : cost) : cost :=
  match c with Finite z => Finite (- z) | Infinite => Infinite end.

Lemma finite_injective p q : Finite p = Finite q <-> p = q.
Proof. split; congruence. Qed.

Ltac case_on c :=
  lazymatch c with
  | context [match _ with _ => _ end] => fail
  | _ => lazymatch type of c with cost => destruct c | bool => destruct c eqn:? end
  end.

(* Tries each cost as finite and as infinite, and leaves the whole numbers to [lia]. *)
Ltac costs :=
  unfold lesser, greater, is_finite, finite_part, opposite, times, plus, at_most in *;
  repeat (try discriminate; try reflexivity;
          match goal with
          | |- context [match ?c with _ => _ end] => case_on c
          | _ : context [match ?c with _ => _ end] |- _ => case_on c
          end);
  try congruence; rewrite ?finite_injective in *; try lia.

Lemma at_most_refl a : a ≤ a. Proof. costs. Qed.
Lemma at_most_trans a b c : a ≤ b -> b ≤ c -> a ≤ c. Proof. intros; costs. Qed.
Lemma at_most_infinite a : a ≤ Infinite. Proof. costs. Qed.
Lemma plus_comm a b : a ⊕ b = b ⊕ a. Proof. costs. Qed.
Lemma plus_assoc a b c : a ⊕ (b ⊕ c) = a ⊕ b ⊕ c. Proof. costs. Qed.
Lemma plus_zero a : a ⊕ zero = a. Proof. costs. Qed.
Lemma zero_plus a : zero ⊕ a = a. Proof. costs. Qed.
Lemma plus_monotone a b c d : a ≤ b -> c ≤ d -> a ⊕ c ≤ b ⊕ d. Proof. intros; costs. Qed.
Lemma lesser_left a b c : a ≤ c -> lesser a b ≤ c. Proof. intros; costs. Qed.
Lemma lesser_right a b c : b ≤ c -> lesser a b ≤ c. Proof. intros; costs. Qed.
#[export] Hint Resolve at_most_refl at_most_infinite plus_monotone lesser_left lesser_right : core.
