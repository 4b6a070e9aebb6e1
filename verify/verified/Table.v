(* Tables as decision trees, and their arithmetic.

   A tree asks for variables in ascending order, and for one variable's labels left likewise. It
   leaves out the last label, and any variable that it does not depend on. That order makes the
   operations fast and the minima exact. No proof needs it. *)
From Lpmap Require Export Lists.

Inductive table := Forbidden | Entry (z : Z) | If (v label : nat) (yes no : table).

Fixpoint entry (t : table) (x : labeling) : cost :=
  match t with
  | Forbidden => Infinite
  | Entry z => Finite z
  | If v a yes no => if x v =? a then entry yes x else entry no x
  end.

Fixpoint over (variables : list nat) (t : table) : Prop :=
  match t with
  | If v _ yes no => In v variables /\ over variables yes /\ over variables no
  | _ => True
  end.

Lemma over_more a b t : incl a b -> over a t -> over b t.
Proof. induction t; simpl; intuition. Qed.

Lemma entry_agrees s t x y : over s t -> (forall v, In v s -> x v = y v) -> entry t x = entry t y.
Proof.
  intros covered agree. induction t; simpl in *; auto.
  rewrite agree, IHt1, IHt2; tauto.
Qed.

Definition constant (c : cost) : table :=
  match c with Finite z => Entry z | Infinite => Forbidden end.

Lemma entry_constant c x : entry (constant c) x = c. Proof. now destruct c. Qed.
Lemma over_constant s c : over s (constant c). Proof. now destruct c. Qed.

(* Asks nothing if both answers are the same number. *)
Definition ask (v a : nat) (yes no : table) : table :=
  match yes, no with
  | Forbidden, Forbidden => Forbidden
  | Entry p, Entry q => if (p =? q)%Z then yes else If v a yes no
  | _, _ => If v a yes no
  end.

Lemma entry_ask v a yes no x :
  entry (ask v a yes no) x = if x v =? a then entry yes x else entry no x.
Proof.
  destruct yes as [|p|], no as [|q|]; simpl; auto; [|destruct (Z.eqb_spec p q); subst; auto];
    now destruct (x v =? a).
Qed.

Lemma over_ask s v a yes no : In v s -> over s yes -> over s no -> over s (ask v a yes no).
Proof. destruct yes as [|p|], no as [|q|]; simpl; auto. destruct (p =? q)%Z; simpl; auto. Qed.
#[export] Hint Resolve over_constant over_ask : core.

(* ---- Entry by entry ---- *)

Fixpoint transform (f : cost -> cost) (t : table) : table :=
  match t with
  | Forbidden => constant (f Infinite)
  | Entry z => constant (f (Finite z))
  | If v a yes no => ask v a (transform f yes) (transform f no)
  end.

Lemma entry_transform f t x : entry (transform f t) x = f (entry t x).
Proof.
  induction t; simpl; rewrite ?entry_constant, ?entry_ask; auto. now destruct (x v =? label).
Qed.

Lemma over_transform s f t : over s t -> over s (transform f t).
Proof. induction t; simpl; intuition. Qed.
#[export] Hint Resolve over_transform : core.

(* Combines two tables, given how to combine a table with a constant. *)
Fixpoint merge (with_constant : table -> table -> table) (a b : table) : table :=
  match a with
  | If v l yes no =>
    (fix along b :=
       match b with
       | If w k yes' no' =>
         if (v =? w) && (l =? k) then
           ask v l (merge with_constant yes yes') (merge with_constant no no')
         else if w <? v then ask w k (along yes') (along no')
         else ask v l (merge with_constant yes b) (merge with_constant no b)
       | _ => with_constant b a
       end) b
  | _ => with_constant a b
  end.

Definition is_constant (t : table) := match t with If _ _ _ _ => False | _ => True end.

Lemma entry_merge (op : cost -> cost -> cost) with_constant x :
  (forall p q, op p q = op q p) ->
  (forall c t, is_constant c -> entry (with_constant c t) x = op (entry c x) (entry t x)) ->
  forall a b, entry (merge with_constant a b) x = op (entry a x) (entry b x).
Proof.
  intros commutes base. induction a as [| |v l yes IHy no IHn]; try (intro; now apply base).
  induction b as [| |w k yes' IHy' no' IHn']; try (rewrite commutes; now apply base).
  cbn [merge] in *.
  destruct ((v =? w) && (l =? k)) eqn:same; [|destruct (w <? v)]; rewrite entry_ask.
  - assert (w = v /\ k = l) as [-> ->] by lia. rewrite IHy, IHn. simpl. now destruct (x v =? l).
  - rewrite IHy', IHn'. simpl. now destruct (x w =? k).
  - rewrite IHy, IHn. simpl. now destruct (x v =? l).
Qed.

Lemma over_merge s with_constant : (forall c t, over s t -> over s (with_constant c t)) ->
  forall a b, over s a -> over s b -> over s (merge with_constant a b).
Proof.
  intro base. induction a as [| |v l yes IHy no IHn]; try (intros; now apply base).
  induction b as [| |w k yes' IHy' no' IHn']; try (intros; now apply base).
  intros in_a in_b. pose proof in_a as (? & ? & ?). pose proof in_b as (? & ? & ?).
  cbn [merge] in *. destruct (_ && _); [|destruct (w <? v)]; auto.
Qed.

Fixpoint raise (z : Z) (t : table) : table :=
  match t with
  | Forbidden => Forbidden
  | Entry p => Entry (z + p)
  | If v a yes no => If v a (raise z yes) (raise z no)
  end.

Definition add_constant (c t : table) : table :=
  match c with Entry z => if (z =? 0)%Z then t else raise z t | _ => Forbidden end.
Definition add : table -> table -> table := merge add_constant.

Lemma entry_add a b x : entry (add a b) x = entry a x ⊕ entry b x.
Proof.
  apply entry_merge; [exact plus_comm|]. intros [|z|] t []; auto. cbn [add_constant entry].
  destruct (Z.eqb_spec z 0) as [->|_]; [now rewrite zero_plus|].
  induction t; simpl; auto. now destruct (x v =? label).
Qed.

Lemma over_add s a b : over s a -> over s b -> over s (add a b).
Proof.
  apply over_merge. intros [|z|] t; simpl; auto. destruct (z =? 0)%Z; auto.
  induction t; simpl; intuition.
Qed.

Definition subtract (a b : table) : table := add a (transform opposite b).

Lemma entry_subtract a b x : entry (subtract a b) x = entry a x ⊕ opposite (entry b x).
Proof. unfold subtract. now rewrite entry_add, entry_transform. Qed.

Fixpoint clip (z : Z) (t : table) : table :=
  match t with
  | Forbidden => Entry z
  | Entry p => if (p <=? z)%Z then t else Entry z
  | If v a yes no => ask v a (clip z yes) (clip z no)
  end.

Definition lowest_with_constant (c t : table) : table :=
  match c with Entry z => clip z t | _ => t end.
Definition lowest : table -> table -> table := merge lowest_with_constant.

Lemma entry_lowest a b x : entry (lowest a b) x = lesser (entry a x) (entry b x).
Proof.
  apply entry_merge; [intros; costs|].
  intros [|z|] t []; cbn [lowest_with_constant entry]; [costs|].
  induction t as [|p|]; cbn [clip]; auto.
  - destruct (p <=? z)%Z eqn:?; simpl; costs.
  - rewrite entry_ask. simpl. now destruct (x v =? label).
Qed.

Lemma over_lowest s a b : over s a -> over s b -> over s (lowest a b).
Proof.
  apply over_merge. intros [|z|] t; simpl; auto.
  induction t as [|p|]; simpl; intuition. now destruct (p <=? z)%Z.
Qed.
#[export] Hint Resolve over_add over_lowest : core.

(* ---- Minima ---- *)

Fixpoint least_with (so_far : cost) (t : table) : cost :=
  match t with
  | Forbidden => so_far
  | Entry z =>
    match so_far with Finite p => if (p <=? z)%Z then so_far else Finite z | _ => Finite z end
  | If _ _ yes no => least_with (least_with so_far yes) no
  end.
Definition least : table -> cost := least_with Infinite.

Lemma least_with_bounds x t : forall c, least_with c t ≤ c /\ least_with c t ≤ entry t x.
Proof.
  induction t as [| |v a yes IHy no IHn]; intro c; cbn [least_with entry]; [auto|split; costs|].
  destruct (IHy c), (IHn (least_with c yes)), (x v =? a); eauto using at_most_trans.
Qed.

Lemma least_bounds t x : least t ≤ entry t x.
Proof. apply least_with_bounds. Qed.

Fixpoint from (v : nat) (variables : list nat) : list nat :=
  match variables with w :: rest => if w <? v then from v rest else variables | [] => [] end.

Lemma from_incl v s : incl (from v s) s.
Proof. induction s as [|w]; simpl; [|destruct (w <? v)]; auto with datatypes. Qed.

(* For each combination of the labels of [set], the least of the entries that agree with it. *)
Fixpoint min_marginal (set : list nat) (t : table) : table :=
  match t with
  | If v a yes no =>
    match from v set with
    | [] => constant (least t)
    | (w :: _) as rest =>
      if w =? v then ask v a (min_marginal rest yes) (min_marginal rest no)
      else lowest (min_marginal rest yes) (min_marginal rest no)
    end
  | _ => t
  end.

Lemma min_marginal_bounds x t : forall set, entry (min_marginal set t) x ≤ entry t x.
Proof.
  induction t as [| |v a]; intro set; cbn [min_marginal]; auto.
  destruct (from v set) as [|w]; [rewrite entry_constant; apply least_bounds|].
  destruct (w =? v); rewrite ?entry_ask, ?entry_lowest; cbn [entry]; destruct (x v =? a); auto.
Qed.

Lemma over_min_marginal t : forall set, over set (min_marginal set t).
Proof.
  induction t as [| |v a]; intro set; simpl; auto. apply (over_more _ _ _ (from_incl v set)).
  destruct (from v set) as [|w]; auto. destruct (Nat.eqb_spec w v); auto with datatypes.
  subst. auto with datatypes.
Qed.

(* ---- One variable fixed ---- *)

Definition relabel (x : labeling) (v a : nat) : labeling := fun w => if w =? v then a else x w.

Fixpoint pin (v a : nat) (t : table) : table :=
  match t with
  | If w b yes no =>
    if w =? v then if a =? b then pin v a yes else pin v a no
    else ask w b (pin v a yes) (pin v a no)
  | _ => t
  end.

Lemma entry_pin v a t x : entry (pin v a t) x = entry t (relabel x v a).
Proof.
  induction t as [| |w b]; simpl; auto. unfold relabel at 1.
  destruct (w =? v); [destruct (a =? b)|rewrite entry_ask; destruct (x w =? b)]; auto.
Qed.
