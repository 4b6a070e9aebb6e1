(* Reads a model: a .wcsp file of tables, or the exact form. A verdict rests on this file. *)
open Tokens

type t = {
  model : Proved.model;
  bits : int;  (* the file's numbers are the costs times 2^bits *)
  decimals : int;  (* and the costs are the user's times 10^decimals *)
}

type reader = {
  text : Tokens.t;
  is_exact : bool;
  upper_bound : Proved.cost;
  label_counts : int array;
  shared : (int, table) Hashtbl.t;  (* by number, from 1 *)
  mutable entries_so_far : int;
}

(* The last variable runs fastest. *)
and table = { shape : int list; default : Proved.cost; costs : Proved.cost array }

let most_entries = 1 lsl 26

let take_index text what limit =
  let number = index text what limit in
  advance_lines text;
  number

let take_count text what = take_index text what (most_entries + 1)

(* A minus sign marks a count that has a second meaning. *)
let take_marked text what =
  let is_marked = is_integer text.token && text.token.[0] = '-' in
  if is_marked then text.token <- String.sub text.token 1 (String.length text.token - 1);
  let count = take_count text what in
  if is_marked && count = 0 then malformed "%s may not be -0" what;
  (is_marked, count)

let take_number text ~is_exact what =
  let number =
    if is_exact && text.token = "inf" then Proved.Infinite
    else if is_exact || is_digits text.token then Proved.Finite (integer text what)
    else unexpected text what
  in
  advance_lines text;
  number

let take_cost { text; is_exact; upper_bound; _ } =
  let cost = take_number text ~is_exact "a cost" in
  if (not is_exact) && Proved.at_most upper_bound cost then Proved.Infinite else cost

(* In the order of the file, which List.init does not promise. *)
let repeat count take = Array.to_list (Array.init count (fun _ -> take ()))

let spend reader shape =
  let size = List.fold_left (fun size labels -> min (size * labels) (most_entries + 1)) 1 shape in
  reader.entries_so_far <- reader.entries_so_far + size;
  if reader.entries_so_far > most_entries then
    malformed "the functions are past the limit of %d entries" most_entries;
  size

let take_tuples reader shape size default count =
  let costs = Array.make size default in
  for _ = 1 to count do
    let next place labels = (place * labels) + take_index reader.text "a label" labels in
    let place = List.fold_left next 0 shape in
    costs.(place) <- take_cost reader
  done;
  { shape; default; costs }

let shared_table reader shape default number =
  match Hashtbl.find_opt reader.shared number with
  | None -> malformed "shared table %d has not been defined" number
  | Some table when table.shape <> shape ->
    malformed "shared table %d has other label counts" number
  | Some table when List.length shape > 3 && table.default <> default ->
      malformed "this default cost is not that of shared table %d" number
  | Some table -> table

let take_function reader : Proved.factor =
  let text = reader.text in
  let defines, arity = take_marked text "a function's number of variables" in
  let scope =
    repeat arity (fun () -> take_index text "a variable" (Array.length reader.label_counts)) in
  if text.token = "-1" && not reader.is_exact then
    malformed "this function has no table; 'lpmap convert --exact' gives it some";
  if List.length (List.sort_uniq compare scope) < arity then malformed "a scope repeats a variable";
  let shape = List.map (Array.get reader.label_counts) scope in
  let size = spend reader shape in
  let default = take_cost reader in
  let reuses, count = take_marked text "the number of tuples" in
  let table =
    if reuses then shared_table reader shape default count
    else take_tuples reader shape size default count
  in
  if defines then Hashtbl.add reader.shared (Hashtbl.length reader.shared + 1) table;
  let place = List.fold_left2 (fun place labels label -> (place * labels) + label) 0 shape in
  { scope; cost_of = (fun labels -> table.costs.(place labels)) }

(* After the name "lpmap-exact". *)
let take_units text =
  if text.token <> "1" then unexpected text "version 1, the only one known here";
  advance_lines text;
  let bits = take_index text "a number of bits" 1201 in
  let decimals = take_index text "a number of decimals" 1024 in
  (bits, decimals, take_count text "the number of added variables")

(* Any word may name a .wcsp problem, so a file of another format could be read as one by chance. *)
let is_other_format text =
  match String.lowercase_ascii (Filename.extension text.name) with
  | ".wcsp" -> false
  | "" -> text.token = "markov" || text.token = "bayes"
  | _ -> true

let read text =
  let is_exact = text.token = "lpmap-exact" in
  if text.token = "" then malformed "the file is empty";
  if (not is_exact) && is_other_format text then
    refused "%s: this is neither a .wcsp file nor the exact form, which %s writes" text.name
      "'lpmap convert --exact'";
  skip_word text;
  advance_lines text;
  let bits, decimals, added = if is_exact then take_units text else (0, 0, 0) in
  let variables = take_count text "the number of variables" in
  ignore (take_count text "the greatest label count");
  let functions = take_count text "the number of functions" in
  let upper_bound = take_number text ~is_exact "the upper bound" in
  let label_counts = Array.init variables (fun _ -> take_count text "a label count") in
  if Array.mem 0 label_counts then malformed "a variable has no label";
  if Array.fold_left ( + ) 0 label_counts > most_entries then
    malformed "the labels are past the limit of %d" most_entries;
  if added > variables then malformed "more variables were added than there are";
  let reader =
    { text; is_exact; upper_bound; label_counts; shared = Hashtbl.create 16; entries_so_far = 0 }
  in
  let factors = repeat functions (fun () -> take_function reader) in
  if text.token <> "" then unexpected text "the end of the file";
  let label_counts = Array.to_list label_counts in
  { model = { label_counts; factors; upper_bound; own_count = variables - added }; bits; decimals }
