(* Lists of variables and of labels. *)
From Lpmap Require Export Cost.

Definition member (v : nat) (l : list nat) : bool := existsb (Nat.eqb v) l.

Lemma member_in v l : member v l = true <-> In v l.
Proof.
  unfold member. rewrite existsb_exists. split.
  - intros (w & ? & ->%Nat.eqb_eq). assumption.
  - exists v. auto using Nat.eqb_refl.
Qed.

Definition subset (a b : list nat) : bool := forallb (fun v => member v b) a.

Lemma subset_incl a b : subset a b = true -> incl a b.
Proof. unfold subset. rewrite forallb_forall. intros all v ?. now apply member_in, all. Qed.

Fixpoint same (a b : list nat) : bool :=
  match a, b with
  | [], [] => true
  | p :: a', q :: b' => (p =? q) && same a' b'
  | _, _ => false
  end.

Lemma same_eq a : forall b, same a b = true -> a = b.
Proof.
  induction a; destruct b; simpl; try easy.
  intros [->%Nat.eqb_eq ?]%andb_prop. f_equal; auto.
Qed.

Definition is_single (l : list nat) : bool := match l with [_] => true | _ => false end.

Lemma single_in l a : is_single l = true -> (In a l <-> a = hd 0 l).
Proof. destruct l as [|? []]; simpl; intuition congruence. Qed.

Section Order.
  Context {A : Type} (precedes : A -> A -> bool).

  Fixpoint in_order (l : list A) : bool :=
    match l with
    | a :: (b :: _) as rest => precedes a b && in_order rest
    | _ => true
    end.

  Lemma in_order_sorted (R : A -> A -> Prop) l :
    (forall a b, precedes a b = true -> R a b) -> in_order l = true -> Sorted R l.
  Proof.
    intro. induction l as [|a [|b l] IH]; auto.
    intros [? ?]%andb_prop. constructor; auto.
  Qed.
End Order.

Lemma sorted_by {A B} (f : A -> B) (R : B -> B -> Prop) (Q : A -> A -> Prop) l :
  (forall a b, R (f a) (f b) -> Q a b) -> Sorted R (map f l) -> Sorted Q l.
Proof.
  intro. induction l as [|a l IH]; auto. intros [? next]%Sorted_inv. constructor; auto.
  destruct l; constructor. apply HdRel_inv in next. auto.
Qed.

Definition ascends : list nat -> bool := in_order Nat.ltb.
Notation ascending := (StronglySorted lt).

Lemma ascends_distinct l : ascends l = true -> NoDup l.
Proof.
  intros sorted%(in_order_sorted _ lt); [|lia].
  apply Sorted_StronglySorted in sorted; [|exact Nat.lt_trans].
  induction sorted as [|a l _ ? above]; constructor; auto.
  rewrite Forall_forall in above. intros ?%above. lia.
Qed.

Lemma distinct_filter {A B} (key : A -> B) f l : NoDup (map key l) -> NoDup (map key (filter f l)).
Proof.
  induction l as [|a l IH]; auto. simpl. intros [unseen ?]%NoDup_cons_iff. destruct (f a); auto.
  constructor; auto. contradict unseen. revert unseen. apply incl_map, incl_filter.
Qed.

Lemma ascending_filter f l : ascending l -> ascending (filter f l).
Proof.
  induction 1; simpl; [constructor|]. destruct (f a); auto.
  constructor; auto. eapply incl_Forall; eauto using incl_filter.
Qed.

Lemma ascending_seq n : forall a, ascending (seq a n).
Proof. induction n; constructor; auto. apply Forall_forall. intros ? ?%in_seq. lia. Qed.

Fixpoint insert (v : nat) (l : list nat) : list nat :=
  match l with
  | w :: rest => if v <? w then v :: l else if v =? w then l else w :: insert v rest
  | [] => [v]
  end.
Definition sort : list nat -> list nat := fold_right insert [].

Lemma insert_in v u l : In u (v :: l) -> In u (insert v l).
Proof.
  induction l as [|w]; simpl in *; auto.
  destruct (v <? w), (Nat.eqb_spec v w); simpl; intuition congruence.
Qed.

Lemma sort_in l : incl l (sort l).
Proof. induction l; intros v []; apply insert_in; simpl; auto. Qed.

Lemma fold_left_keeps {A B} (P : A -> Prop) (f : A -> B -> A) l :
  (forall a b, In b l -> P a -> P (f a b)) -> forall a, P a -> P (fold_left f l a).
Proof. induction l; simpl; auto. Qed.
