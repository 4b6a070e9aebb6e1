(* Splits a file into tokens in lower case, a line at a time and in constant memory. *)

(* The file is not what it should be. The message has no place yet. *)
exception Malformed of string

(* There is no verdict. *)
exception Refused of string

let malformed format = Printf.ksprintf (fun message -> raise (Malformed message)) format
let refused format = Printf.ksprintf (fun message -> raise (Refused message)) format

type t = {
  name : string;
  channel : in_channel;
  block : Bytes.t;
  mutable position : int;
  mutable size : int;
  mutable line : int;
  word : Bytes.t;
  mutable token : string;  (* empty at the end of a line *)
}

let longest_token = 1023
let place text = Printf.sprintf "%s:%d" text.name text.line

let refill text =
  text.position <- 0;
  text.size <- input text.channel text.block 0 (Bytes.length text.block);
  text.size > 0

let at_end text = text.position = text.size && not (refill text)
let peek text = if at_end text then '\n' else Bytes.get text.block text.position
let pass text = text.position <- text.position + 1

let rec skip_line text =
  match peek text with '\n' | '\r' -> () | _ -> pass text; skip_line text

let rec skip_word text =
  match peek text with ' ' | '\t' .. '\r' -> () | _ -> pass text; skip_word text

let rec word_from text length =
  match peek text with
  | ' ' | '\t' .. '\r' | '#' | ':' -> Bytes.sub_string text.word 0 length
  | _ when length = longest_token ->
      refused "%s: a token is past the limit of %d characters" (place text) longest_token
  | byte ->
      Bytes.set text.word length (Char.lowercase_ascii byte);
      pass text;
      word_from text (length + 1)

(* To the next token of the line. *)
let rec advance text =
  match peek text with
  | ' ' | '\t' | '\011' | '\012' -> pass text; advance text
  | '\n' | '\r' | '#' -> skip_line text; text.token <- ""
  | ':' -> pass text; text.token <- ":"
  | _ -> text.token <- word_from text 0

(* To the next token on any line. It is empty at the end of the file. *)
let rec advance_lines text =
  advance text;
  if text.token = "" && not (at_end text) then begin
    let is_return = peek text = '\r' in
    pass text;
    if is_return && (not (at_end text)) && peek text = '\n' then pass text;
    if not (at_end text) then text.line <- text.line + 1;
    advance_lines text
  end

let open_file path =
  let name, channel = if path = "-" then ("standard input", stdin) else (path, open_in_bin path) in
  let block, word = (Bytes.create 65536, Bytes.create longest_token) in
  let text = { name; channel; block; word; position = 0; size = 0; line = 1; token = "" } in
  (try ignore (refill text) with Sys_error cause -> refused "%s: %s" name cause);
  let starts_with prefix =
    String.starts_with ~prefix (Bytes.sub_string block 0 (min 8 text.size)) in
  let bzip2_levels = List.init 9 (fun level -> Printf.sprintf "BZh%d1AY" (level + 1)) in
  if List.exists starts_with ([ "\x1f\x8b"; "\xfd7zXZ"; "\x28\xb5\x2f\xfd" ] @ bzip2_levels) then
    refused "%s: the file is compressed; unpack it into a pipe, and name that or -" name;
  if starts_with "\xef\xbb\xbf" then text.position <- 3;
  advance_lines text;
  text

let unexpected text what =
  if text.token = "" then malformed "%s is missing" what
  else malformed "expected %s, not '%s'" what (String.escaped text.token)

let digits_from start token =
  let rec all k =
    k = String.length token || (token.[k] >= '0' && token.[k] <= '9' && all (k + 1)) in
  String.length token > start && all start

let is_digits = digits_from 0
let is_integer token = digits_from (if token <> "" && token.[0] = '-' then 1 else 0) token

(* The present token as a whole number of any size. *)
let integer text what =
  if not (is_integer text.token) then unexpected text what
  else if String.length text.token <= 18 then Z.of_int (int_of_string text.token)
  else Z.of_string_base 10 text.token

(* The present token as a number from 0 to under [limit]. *)
let index text what limit =
  let number =
    if is_digits text.token then int_of_string_opt text.token else unexpected text what in
  match number with
  | Some n when n < limit -> n
  | _ -> malformed "%s is out of range for %s: there are %d, counted from 0" text.token what limit
