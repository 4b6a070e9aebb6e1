(* Reads a certificate and hands each record to the proved checker. The theorem holds for any
   records, so a mistake here can reject a good proof, but cannot accept a bad one. *)
open Tokens

let most_best = 10_000
let most_exponent = 1200
let most_index = 1 lsl 32

let explain : Proved.fault -> string = function
  | BadModel -> "the model cannot be loaded"
  | BadScope -> "the variables must be the model's, and must ascend"
  | OutOfReach -> "a variable has been counted, or is outside the group that is being proved"
  | SameTerm -> "the source and the target are the same term"
  | NotShared -> "the source and the target do not share these variables"
  | WrongCount -> "the move needs one number for each combination of the labels left"
  | BadLabels -> "the labels must be some of those left, and all different"
  | NotDominated -> "a label may be cheaper than the one that is preferred to it"
  | NoDominanceInBest -> "a proof of the best labelings may not use dominance"
  | BadGroup -> "a variable with one label left is in no group"
  | NoSuchGroup -> "the group has not been declared since the last move or drop"
  | GroupNotReady -> "the group has lost labels, or its border has several left"
  | NothingKept -> "no bound of the group was kept under these labels of its border"
  | BadLabeling -> "the labeling is forbidden, or a label is out of range"
  | TooManyLabelings -> "one labeling too many"
  | ListedTwice -> "this labeling is listed twice"
  | NotByEnergy -> "the labelings are not listed by rising energy"
  | AfterLastLeaf -> "every node has had its leaf, so 'end' should be here"
  | Unfinished -> "the proof ends, but a node has no leaf"

let accepted = function Proved.Ok found -> found | Fault why -> raise (Malformed (explain why))

(* ---- Parts of a record ---- *)

let accept text keyword = text.token = keyword && (advance text; true)
let expect text keyword = if not (accept text keyword) then unexpected text ("'" ^ keyword ^ "'")

let take_index text what =
  let number = index text what most_index in
  advance text;
  number

let take_while text goes_on take =
  let rec from taken = if goes_on text.token then from (take () :: taken) else List.rev taken in
  from []

let take_indices text what = take_while text is_digits (fun () -> take_index text what)
let nonempty text what = function [] -> unexpected text what | some -> some

let take_amount text shift : Proved.amount =
  match shift with
  | _ when accept text "min" -> Min
  | None -> unexpected text "'min', since there is no 'unit' line"
  | Some shift ->
      let take () =
        let number = integer text "a whole number" in
        advance text;
        Z.shift_left number shift
      in
      Numbers (take_while text (fun token -> token <> "") take)

let take_move text shift : Proved.rule =
  let source = take_indices text "a variable" in
  expect text "to";
  let target = take_indices text "a variable" in
  let set = if accept text "on" then Some (take_indices text "a variable") else None in
  expect text ":";
  Move (source, target, set, take_amount text shift)

let take_preference text () : Proved.preference =
  let subject = take_index text "a variable" in
  expect text ":";
  let better = take_index text "a label" in
  expect text "to";
  { subject; better; worse = take_index text "a label" }

let take_rule text version shift : Proved.rule =
  if accept text "move" then take_move text shift
  else if accept text "leaf" then Leaf
  else if accept text "drop" then Drop (take_indices text "a variable")
  else if accept text "branch" then
    let variable = take_index text "a variable" in
    expect text ":";
    Branch (variable, take_indices text "a label")
  else if version = 1 then unexpected text "a record of version 1"
  else if accept text "prefer" then
    Prefer (nonempty text "a variable" (take_while text is_digits (take_preference text)))
  else if accept text "group" then
    Group (nonempty text "a variable" (take_indices text "a variable"))
  else if accept text "reuse" then Reuse (take_index text "a group")
  else if accept text "prove" then
    let number = take_index text "a group" in
    Prove (number, accept text "keep")
  else unexpected text "a record of the proof"

let take_labeling text (model : Proved.model) : Proved.record =
  let labels = Array.of_list (take_indices text "a label") in
  if List.compare_length_with model.label_counts (Array.length labels) <> 0 then
    malformed "the labeling needs one label for each variable";
  Labeling (Array.get labels)

let end_record text =
  if text.token <> "" then unexpected text "the end of the line";
  advance_lines text

(* ---- The file ---- *)

type header = { unit : int option; best : int option; labelings : Proved.record list }

let take_unit text =
  let exponent = integer text "the unit's exponent" in
  if Z.gt (Z.abs exponent) (Z.of_int most_exponent) then
    refused "%s: the exponent is past the limit of %d in magnitude" (place text) most_exponent;
  advance text;
  Z.to_int exponent

let take_best text =
  if is_digits text.token && Z.gt (integer text "a number") (Z.of_int most_best) then
    refused "%s: the best labelings are past the limit of %d" (place text) most_best;
  let count = take_index text "a number of labelings" in
  if count = 0 then malformed "'best' needs at least 1";
  count

let rec take_header text version model header =
  let go_on header = end_record text; take_header text version model header in
  let has_room =
    List.compare_length_with header.labelings (Option.value header.best ~default:1) < 0 in
  if header.unit = None && accept text "unit" then
    go_on { header with unit = Some (take_unit text) }
  else if has_room && accept text "labeling" then
    go_on { header with labelings = take_labeling text model :: header.labelings }
  else if version > 1 && header.best = None && header.labelings = [] && accept text "best" then
    go_on { header with best = Some (take_best text) }
  else if version > 1 && accept text "model" then begin
    if text.token = "" then unexpected text "the model's digest";
    skip_line text;
    advance text;
    go_on header
  end
  else header

let rec take_records text version shift model checker =
  if accept text "end" then checker
  else
    let record =
      if version = 1 && accept text "labeling" then take_labeling text model
      else Rule (take_rule text version shift)
    in
    let checker = accepted (Proved.step checker record) in
    end_record text;
    take_records text version shift model checker

let rec power_of_two n : Mapping.positive = if n = 0 then XH else XO (power_of_two (n - 1))

(* The verdict, and the number of bits by which its unit is finer than the model's. *)
let check text ({ model; bits; _ } : Wcsp.t) =
  expect text "lpmap-certificate";
  let version = if accept text "1" then 1 else (expect text "2"; 2) in
  end_record text;
  let header = take_header text version model { unit = None; best = None; labelings = [] } in
  let finer = match header.unit with Some exponent -> max 0 (-exponent - bits) | None -> 0 in
  let shift = Option.map (fun exponent -> exponent + bits + finer) header.unit in
  let scale = power_of_two finer in
  let first = Proved.start model { scale; best = header.best; counts_greatest = version > 1 } in
  let list labeling checker = accepted (Proved.step checker labeling) in
  let listed = List.fold_right list header.labelings (accepted first) in
  let verdict = accepted (Proved.finish (take_records text version shift model listed)) in
  if text.token = "" then advance_lines text;
  if text.token <> "" then malformed "'%s' follows 'end'" (String.escaped text.token);
  (verdict, finer)
