(* Finite maps as binary tries, and sums over them. *)
From Lpmap Require Export Lists.

Inductive tree (A : Type) := Empty | Fork (l : tree A) (here : option A) (r : tree A).
Arguments Empty {A}.
Arguments Fork {A}.

(* A number's digits with the highest first, so that neighbours lie together in a trie. *)
Fixpoint mirror (p lower : positive) : positive :=
  match p with 1 => lower | q~0 => mirror q lower~0 | q~1 => mirror q lower~1 end%positive.

Lemma mirror_twice p : forall lower, mirror (mirror p lower) 1 = mirror lower p.
Proof. induction p; intro; simpl; now rewrite ?IHp. Qed.

(* The key of a variable or a label. *)
Definition index (n : nat) : positive := mirror (Pos.of_succ_nat n) 1.

Lemma index_injective v w : index v = index w -> v = w.
Proof.
  unfold index. intros same%(f_equal (fun p => mirror p 1)). rewrite !mirror_twice in same.
  now apply SuccNat2Pos.inj.
Qed.
Global Opaque index.

(* The key of a list. Each digit follows a 1, and a 0 ends the number. *)
Fixpoint spell (p rest : positive) : positive :=
  match p with 1 => rest~0 | q~0 => (spell q rest)~0~1 | q~1 => (spell q rest)~1~1 end%positive.
Definition key_of (l : list nat) : positive := fold_right (fun a => spell (index a)) xH l.

Lemma spell_injective p : forall q r s, spell p r = spell q s -> p = q /\ r = s.
Proof.
  induction p; destruct q; simpl; intros r s [= same]; auto; apply IHp in same as [-> ->]; auto.
Qed.

Lemma key_injective a : forall b, key_of a = key_of b -> a = b.
Proof.
  induction a as [|p a IH]; intros [|q b]; simpl; auto; try now destruct (index _).
  now intros [->%index_injective ->%IH]%spell_injective.
Qed.

Section Maps.
  Context {A : Type}.
  Implicit Types (m : tree A) (k : positive).

  (* Leaves no empty branch, so that a removal frees its memory. *)
  Definition fork (l : tree A) here r :=
    match here, l, r with None, Empty, Empty => Empty | _, _, _ => Fork l here r end.

  Fixpoint get k m : option A :=
    match m with
    | Empty => None
    | Fork l here r => match k with xH => here | xO j => get j l | xI j => get j r end
    end.
  Definition has k m := match get k m with Some _ => true | None => false end.

  Fixpoint only k (a : A) : tree A :=
    match k with
    | xH => Fork Empty (Some a) Empty
    | xO j => Fork (only j a) None Empty
    | xI j => Fork Empty None (only j a)
    end.

  Fixpoint put k (new : option A) m : tree A :=
    match m with
    | Empty => match new with Some a => only k a | None => Empty end
    | Fork l here r =>
      match k with
      | xH => fork l new r
      | xO j => fork (put j new l) here r
      | xI j => fork l here (put j new r)
      end
    end.

  Fixpoint prepend m (rest : list A) : list A :=
    match m with
    | Empty => rest
    | Fork l None r => prepend l (prepend r rest)
    | Fork l (Some a) r => a :: prepend l (prepend r rest)
    end.
  Definition values m := prepend m [].

  Fixpoint union (a b : tree A) : tree A :=
    match a, b with
    | Fork l here r, Fork l' here' r' =>
      Fork (union l l') (if here then here else here') (union r r')
    | Empty, _ => b
    | _, Empty => a
    end.

  Lemma get_fork k l here r : get k (fork l here r) = get k (Fork l here r).
  Proof. now destruct here, l, r, k as [[]|[]|]. Qed.

  Lemma get_empty k : get k Empty = None.
  Proof. now destruct k. Qed.

  Lemma get_only a k : forall j, get j (only k a) = if (j =? k)%positive then Some a else None.
  Proof. induction k; destruct j; simpl; auto using get_empty. Qed.

  Lemma get_put new k :
    forall j m, get j (put k new m) = if (j =? k)%positive then new else get j m.
  Proof.
    assert (in_empty : forall k j,
      get j (put k new Empty) = if (j =? k)%positive then new else None).
    { intros i j.
      replace (put i new Empty) with (match new with Some a => only i a | _ => Empty end)
        by now destruct i.
      destruct new; [apply get_only|]. rewrite get_empty. now destruct (j =? i)%positive. }
    induction k; intros j []; rewrite ?in_empty, ?get_empty; auto;
      cbn [put]; rewrite get_fork; destruct j; simpl; auto.
  Qed.

  Lemma prepend_in a m :
    forall rest, In a rest \/ (exists k, get k m = Some a) -> In a (prepend m rest).
  Proof.
    induction m as [|l IHl here r IHr]; intros rest [|[k found]]; simpl; auto.
    - now rewrite get_empty in found.
    - destruct here; simpl; auto 6.
    - destruct k; simpl in found; [destruct here|destruct here|subst]; simpl; eauto 7.
  Qed.

  Lemma values_in k a m : get k m = Some a -> In a (values m).
  Proof. intro. apply prepend_in. eauto. Qed.
End Maps.

Arguments get : simpl never.
Arguments put : simpl never.

Lemma get_in_fork {A} k (l : tree A) here r :
  get k (Fork l here r) = match k with xH => here | xO j => get j l | xI j => get j r end.
Proof. now destruct k. Qed.

(* Looks through a [put], by cases on the two keys. *)
Ltac look_up :=
  rewrite ?get_put, ?get_empty in *;
  repeat match goal with
         | |- context [Pos.eqb ?j ?k] => destruct (Pos.eqb_spec j k)
         | _ : context [Pos.eqb ?j ?k] |- _ => destruct (Pos.eqb_spec j k)
         | same : index _ = index _ |- _ => apply index_injective in same
         end; subst; try congruence.

Definition branch_at {A} (k : positive) (m : tree (tree A)) : tree A :=
  match get k m with Some inner => inner | None => Empty end.

Definition set_of (l : list nat) : tree nat :=
  fold_left (fun s v => put (index v) (Some v) s) l Empty.

Lemma set_of_get v l : In v l -> get (index v) (set_of l) = Some v.
Proof.
  unfold set_of. induction l using rev_ind; [easy|].
  rewrite in_app_iff, fold_left_app. simpl. intros [|[|[]]]; look_up; auto.
Qed.

(* The part of a map at the keys of another, and the rest. *)
Section Parts.
  Context {A B : Type}.
  Implicit Types (keys : tree B) (m : tree A).

  Fixpoint select keys m : tree A :=
    match keys, m with
    | Fork kl key kr, Fork l here r => fork (select kl l) (if key then here else None) (select kr r)
    | _, _ => Empty
    end.

  Fixpoint without keys m : tree A :=
    match keys, m with
    | Fork kl key kr, Fork l here r =>
      fork (without kl l) (if key then None else here) (without kr r)
    | _, _ => m
    end.

  Fixpoint all_in keys m : bool :=
    match keys, m with
    | Empty, _ => true
    | Fork kl key kr, Fork l here r =>
      (if key then if here then true else false else true) && all_in kl l && all_in kr r
    | _, Empty => false
    end.

  Lemma get_select keys : forall m k, get k (select keys m) = if get k keys then get k m else None.
  Proof.
    induction keys; intros [] k; simpl; rewrite ?get_empty; auto; [now destruct (get k _)|].
    rewrite get_fork, !get_in_fork. destruct k; auto.
  Qed.

  Lemma get_without keys :
    forall m k, get k (without keys m) = if get k keys then None else get k m.
  Proof.
    induction keys; intros [] k; simpl; rewrite ?get_empty; auto; [now destruct (get k _)|].
    rewrite get_fork, !get_in_fork. destruct k; auto.
  Qed.
End Parts.

Section Sums.
  Context {A : Type}.
  Implicit Types (m : tree A) (f g : A -> cost) (h : A -> Z).

  Definition or_zero f (o : option A) := match o with Some a => f a | None => zero end.
  Fixpoint total f m : cost :=
    match m with Empty => zero | Fork l here r => total f l ⊕ or_zero f here ⊕ total f r end.

  Lemma total_fork f l here r : total f (fork l here r) = total f (Fork l here r).
  Proof. now destruct here, l, r. Qed.

  Lemma total_only f a k : total f (only k a) = f a.
  Proof. induction k; cbn [only total or_zero]; rewrite ?IHk; costs. Qed.

  Lemma total_put f k new : forall m, exists others,
    total f m = or_zero f (get k m) ⊕ others /\ total f (put k new m) = or_zero f new ⊕ others.
  Proof.
    assert (in_empty : forall k, total f (put k new Empty) = or_zero f new ⊕ zero).
    { intro i. rewrite plus_zero. destruct new as [a|]; [|now destruct i].
      simpl. rewrite <- (total_only f a i). now destruct i. }
    induction k as [k IH|k IH|]; (intros [|l here r]; [exists zero; now rewrite in_empty|]);
      rewrite get_in_fork; unfold put; fold (@put A); rewrite total_fork; cbn [total];
        clear in_empty.
    - destruct (IH r) as (s & -> & ->). exists (total f l ⊕ or_zero f here ⊕ s). split; costs.
    - destruct (IH l) as (s & -> & ->). exists (s ⊕ or_zero f here ⊕ total f r). split; costs.
    - exists (total f l ⊕ total f r). split; costs.
  Qed.

  Lemma total_parts {B} f (keys : tree B) :
    forall m, total f m = total f (without keys m) ⊕ total f (select keys m).
  Proof.
    induction keys as [|kl IHl key kr IHr]; intros [|l here r]; cbn [select without];
      rewrite ?plus_zero; auto.
    rewrite !total_fork. cbn [total]. rewrite (IHl l), (IHr r). clear.
    destruct key; cbn [or_zero]; costs.
  Qed.

  Lemma total_select_one {B} f (b : B) k m :
    total f (select (put k (Some b) Empty) m) = or_zero f (get k m).
  Proof.
    replace (put k (Some b) Empty) with (only k b) by now destruct k. revert m.
    induction k; intros []; rewrite ?get_empty, ?get_in_fork; auto;
      cbn [only select]; rewrite total_fork; cbn [total or_zero]; rewrite ?IHk; costs.
  Qed.

  (* What holds of each pair of summands, and of sums of such, holds of the totals. *)
  Lemma total_related (R : cost -> cost -> Prop) f g m :
    R zero zero -> (forall a b c d, R a b -> R c d -> R (a ⊕ c) (b ⊕ d)) ->
    (forall k a, get k m = Some a -> R (f a) (g a)) -> R (total f m) (total g m).
  Proof.
    intros base sums. induction m as [|l IHl here r IHr]; intro each; cbn [total]; auto.
    repeat apply sums;
      [apply IHl; intro k; apply (each (xO k))| |apply IHr; intro k; apply (each (xI k))].
    destruct here; simpl; auto. now apply (each xH).
  Qed.

  Lemma total_equal f g m : (forall k a, get k m = Some a -> f a = g a) -> total f m = total g m.
  Proof. apply total_related; congruence. Qed.

  Lemma total_monotone f g m : (forall k a, get k m = Some a -> f a ≤ g a) -> total f m ≤ total g m.
  Proof. apply (total_related (fun a b => a ≤ b)); auto. Qed.

  Lemma total_zero m : total (fun _ => zero) m = zero.
  Proof. induction m as [|l IHl [] r IHr]; cbn [total]; now rewrite ?IHl, ?IHr. Qed.

  Lemma total_plus f g m : total (fun a => f a ⊕ g a) m = total f m ⊕ total g m.
  Proof.
    induction m as [|l IHl here r IHr]; auto. cbn [total]. rewrite IHl, IHr. clear.
    destruct here; cbn [or_zero]; costs.
  Qed.

  Lemma total_select f keys : forall m, all_in keys m = true ->
    (forall k a b, get k keys = Some a -> get k m = Some b -> f b = f a) ->
    total f (select keys m) = total f keys.
  Proof.
    induction keys as [|kl IHl key kr IHr]; intros [|l here r]; try easy.
    cbn [all_in select]. intros [[? ?]%andb_prop ?]%andb_prop each. rewrite total_fork. cbn [total].
    rewrite IHl, IHr; auto; [|intro k; apply (each (xI k))|intro k; apply (each (xO k))].
    destruct key, here; try easy. simpl. now erewrite (each xH).
  Qed.

  (* A sum of whole numbers, from which a summand can be taken again. *)
  Fixpoint count h m : Z :=
    match m with
    | Empty => 0
    | Fork l None r => count h l + count h r
    | Fork l (Some a) r => count h l + h a + count h r
    end%Z.

  Lemma count_total h m : total (fun a => Finite (h a)) m = Finite (count h m).
  Proof.
    induction m as [|l IHl [] r IHr]; cbn [total count or_zero]; rewrite ?IHl, ?IHr; costs.
  Qed.

  Lemma count_put h k a m :
    (count h (put k (Some a) m) = count h m - match get k m
      with Some b => h b | None => 0 end + h a)%Z.
  Proof.
    destruct (total_put (fun a => Finite (h a)) k (Some a) m) as (others & before & after).
    rewrite count_total in *. destruct (get k m); cbn [or_zero] in *; costs.
  Qed.

  Lemma count_without {B} h (keys : tree B) m :
    (count h (without keys m) = count h m - count h (select keys m))%Z.
  Proof.
    pose proof (total_parts (fun a => Finite (h a)) keys m) as parts.
    rewrite !count_total in parts. costs.
  Qed.
End Sums.
