(* Tables over the labels left: making them, and passing over labels that are gone. *)
From Lpmap Require Export Table.

(* Variables in ascending order, each with its labels left. *)
Definition axes := list (nat * list nat).
Definition fits (x : labeling) : axes -> Prop :=
  Forall (fun axis => In (x (fst axis)) (snd axis) /\ ascending (snd axis)).

(* ---- Making ---- *)

Fixpoint chain (v : nat) (part : nat -> table) (labels : list nat) : table :=
  match labels with
  | [] => Forbidden
  | [a] => part a
  | a :: more => ask v a (part a) (chain v part more)
  end.

Lemma entry_chain v part x labels :
  In (x v) labels -> entry (chain v part labels) x = entry (part (x v)) x.
Proof.
  induction labels as [|a [|b more] IH]; [easy|now intros [->|[]]|].
  intro left. cbn [chain]. rewrite entry_ask. destruct (Nat.eqb_spec (x v) a) as [->|]; auto.
  apply IH. destruct left; congruence.
Qed.

Fixpoint tabulate (along : axes) (f : labeling -> cost) (chosen : labeling) : table :=
  match along with
  | [] => constant (f chosen)
  | (v, labels) :: rest => chain v (fun a => tabulate rest f (relabel chosen v a)) labels
  end.

Lemma entry_tabulate s f x : (forall y, (forall v, In v s -> y v = x v) -> f y = f x) ->
  forall along chosen, fits x along ->
    (forall v, In v s -> In v (map fst along) \/ chosen v = x v) ->
  entry (tabulate along f chosen) x = f x.
Proof.
  intro depends. induction along as [|[v labels] rest IH]; intros chosen fit covered; simpl in *.
  - rewrite entry_constant. apply depends. now intros v []%covered.
  - inversion_clear fit as [|? ? []]. rewrite entry_chain by assumption. apply IH; auto.
    intros w ?%covered. unfold relabel. destruct (Nat.eqb_spec w v); intuition congruence.
Qed.

Lemma over_tabulate s f along :
  incl (map fst along) s -> forall chosen, over s (tabulate along f chosen).
Proof.
  induction along as [|[v labels] rest IH]; simpl; auto. intros []%incl_cons_inv chosen.
  induction labels as [|a [|]]; simpl; auto.
Qed.

Section Filling.
  Context (v : nat) (part : list Z -> option (table * list Z)).

  Fixpoint fill_chain (labels : list nat) (numbers : list Z) : option (table * list Z) :=
    match labels with
    | [] => None
    | [_] => part numbers
    | a :: more =>
      match part numbers with
      | Some (yes, unused) =>
        match fill_chain more unused with
        | Some (no, rest) => Some (ask v a yes no, rest)
        | None => None
        end
      | None => None
      end
    end.
End Filling.

(* A table of the first numbers, with the last variable running fastest, and the other numbers. *)
Fixpoint fill (along : axes) (numbers : list Z) : option (table * list Z) :=
  match along with
  | [] => match numbers with z :: rest => Some (Entry z, rest) | [] => None end
  | (v, labels) :: rest => fill_chain v (fill rest) labels numbers
  end.

Lemma filled s x along : incl (map fst along) s -> forall numbers t rest,
  fill along numbers = Some (t, rest) -> over s t /\ entry t x <> Infinite.
Proof.
  induction along as [|[v labels] others IH]; simpl.
  - now intros _ [] t rest [= <- _].
  - intros [? inner]%incl_cons_inv. specialize (IH inner).
    induction labels as [|a [|b more] IHmore]; [easy|exact IH|]. intros numbers t rest.
    remember (b :: more) as later. cbn [fill_chain]. destruct later; [easy|].
    destruct (fill others numbers) as [[yes unused]|] eqn:first; [|easy].
    destruct (fill_chain _ _ _ unused) as [[no ?]|] eqn:second; [|easy]. intros [= <- _].
    apply IH in first as []. apply IHmore in second as []. rewrite entry_ask.
    destruct (x v =? a); auto.
Qed.

(* ---- Passing over ---- *)

Fixpoint axes_from (v : nat) (along : axes) : axes :=
  match along with (w, _) :: rest => if w <? v then axes_from v rest else along | [] => [] end.

(* Which answers to "has v the label a?" are possible, and what is known after each. *)
Inductive answers := Yes (after : axes) | No (after : axes) | Both (after_yes after_no : axes).

Definition answer (v a : nat) (along : axes) : answers :=
  match axes_from v along with
  | ((w, b :: more) :: rest) as here =>
    if negb (w =? v) then Both here here
    else if a <? b then No here
    else if negb (a =? b) then Both here here
    else match more with [] => Yes rest | _ => Both rest ((w, more) :: rest) end
  | here => Both here here
  end.

Lemma answer_fits v a x along : fits x along ->
  match answer v a along with
  | Yes after => x v = a /\ fits x after
  | No after => x v <> a /\ fits x after
  | Both after_yes after_no => fits x (if x v =? a then after_yes else after_no)
  end.
Proof.
  intro all. assert (fit : fits x (axes_from v along)).
  { induction all as [|[w ?]]; simpl; [|destruct (w <? v)]; auto; now constructor. }
  assert (fits x (if x v =? a then axes_from v along else axes_from v along))
    by now destruct (_ =? _).
  unfold answer. destruct (axes_from v along) as [|[w [|b more]] rest]; auto.
  destruct (Nat.eqb_spec w v) as [->|]; auto. cbn [negb].
  inversion fit as [|? ? [left sorted] ?]; subst. simpl in left, sorted.
  apply StronglySorted_inv in sorted as [? above].
  rewrite Forall_forall in above. destruct (Nat.ltb_spec a b).
  - split; auto. destruct left as [|?%above]; lia.
  - destruct (Nat.eqb_spec a b) as [->|]; auto. cbn [negb]. destruct more; [now destruct left|].
    destruct (Nat.eqb_spec (x v) b); auto. constructor; auto. simpl in *. intuition congruence.
Qed.

Fixpoint restrict (along : axes) (t : table) : table :=
  match t with
  | If v a yes no =>
    match answer v a along with
    | Yes after => restrict after yes
    | No after => restrict after no
    | Both after_yes after_no => ask v a (restrict after_yes yes) (restrict after_no no)
    end
  | _ => t
  end.

Lemma entry_restrict x t : forall along, fits x along -> entry (restrict along t) x = entry t x.
Proof.
  induction t as [| |v a]; auto. intros along fit%(answer_fits v a). simpl.
  destruct (answer v a along); rewrite ?entry_ask; destruct (Nat.eqb_spec (x v) a); intuition.
Qed.

Lemma over_restrict s t : over s t -> forall along, over s (restrict along t).
Proof.
  induction t as [| |v a]; simpl; auto. intros ? along. destruct (answer v a along); intuition.
Qed.

(* The least entry over the labels left. It stops at [floor], which no entry is under. *)
Fixpoint search (floor : cost) (along : axes) (so_far : cost) (t : table) : cost :=
  match t with
  | If v a yes no =>
    match answer v a along with
    | Yes after => search floor after so_far yes
    | No after => search floor after so_far no
    | Both after_yes after_no =>
      let found := search floor after_yes so_far yes in
      if at_most found floor then found else search floor after_no found no
    end
  | _ => least_with so_far t
  end.

Lemma search_falls floor t : forall along c, search floor along c t ≤ c.
Proof.
  induction t as [| |v a]; intros along c; try apply (least_with_bounds (fun _ => 0)).
  cbn [search]. destruct (answer v a along); auto.
  destruct (at_most _ floor); eauto using at_most_trans.
Qed.

Lemma search_bounds floor x t : forall along c,
  fits x along -> floor ≤ entry t x -> search floor along c t ≤ entry t x.
Proof.
  induction t as [| |v a]; intros along c; try (intros; now apply least_with_bounds).
  intros fit%(answer_fits v a). cbn [search entry].
  destruct (answer v a along), (Nat.eqb_spec (x v) a); try solve [intuition];
    destruct (at_most (search _ _ _ _) floor) eqn:?; eauto using at_most_trans, search_falls.
Qed.
