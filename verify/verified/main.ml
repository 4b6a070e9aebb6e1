(* lpmap-verified-check: reads two files, and prints what the proved checker says of them. *)

let usage =
  "Usage: lpmap-verified-check MODEL CERTIFICATE\n\n\
   Check a certificate with a checker that is proved correct in Coq.\n\
   MODEL is a .wcsp file of tables, or what 'lpmap convert --exact' writes. One file may be -.\n\
   Exit status: 0 optimal or infeasible, 1 rejected, 2 bad input, 3 valid but with a gap left."

let most_gibibytes = 8

let status_name : Proved.status -> string = function
  | Optimal -> "optimal"
  | Infeasible -> "infeasible"
  | Bounded -> "bounded"

let print_verdict (input : Wcsp.t) (verdict : Proved.verdict) finer =
  let unit = Z.shift_left (Z.pow (Z.of_int 10) input.decimals) (input.bits + finer) in
  let fraction = function Proved.Finite z -> Q.to_string (Q.make z unit) | Infinite -> "inf" in
  Printf.printf "status %s\nlower %s\nupper %s\n" (status_name verdict.outcome)
    (fraction verdict.lower) (fraction verdict.upper);
  let print_labeling x =
    print_string "labeling";
    for v = 0 to input.model.own_count - 1 do Printf.printf " %d" (x v) done;
    print_char '\n'
  in
  List.iter print_labeling
    (List.filter (fun x -> Proved.energy input.model x <> Infinite) verdict.listed)

let check model_path certificate_path =
  if model_path = "-" && certificate_path = "-" then
    Tokens.refused "only one of the two files can be standard input";
  let text = Tokens.open_file model_path in
  let input =
    try Wcsp.read text
    with Tokens.Malformed why -> Tokens.refused "%s: %s" (Tokens.place text) why
  in
  let text = Tokens.open_file certificate_path in
  match Certificate.check text input with
  | verdict, finer ->
      print_verdict input verdict finer;
      if verdict.outcome = Bounded then 3 else 0
  | exception Tokens.Malformed why ->
      Printf.printf "status rejected\nreason %s: %s\n" (Tokens.place text) why;
      1

(* Coq's functions on lists recurse as deep as a model is long, and only a new program gets a new
   limit on its stack. *)
let restart_with_deep_stack () =
  if Sys.getenv_opt "LPMAP_HAS_DEEP_STACK" = None then begin
    Unix.putenv "LPMAP_HAS_DEEP_STACK" "1";
    let shell =
      [| "sh"; "-c"; "ulimit -s \"$(ulimit -H -s)\"; exec \"$@\""; "sh"; Sys.executable_name |] in
    Unix.execv "/bin/sh" (Array.append shell (Array.sub Sys.argv 1 (Array.length Sys.argv - 1)))
  end

(* A young heap that fits the cache halves the time on large tables. *)
let set_up_memory () =
  Gc.set
    { (Gc.get ()) with minor_heap_size = 32768; space_overhead = 200; max_overhead = 1_000_000 };
  let check () =
    if (Gc.quick_stat ()).heap_words > most_gibibytes lsl 27 then raise Out_of_memory in
  ignore (Gc.create_alarm check)

let run = function
  | [| _; "--help" |] | [| _; "-h" |] -> print_endline usage; 0
  | [| _; model; certificate |] ->
      restart_with_deep_stack ();
      set_up_memory ();
      check model certificate
  | _ -> Tokens.refused "two files are needed, a model and a certificate; see --help"

let () =
  let complain why = prerr_endline ("lpmap-verified-check: " ^ why); 2 in
  exit
    (match let code = run Sys.argv in flush stdout; code with
    | code -> code
    | exception (Tokens.Refused why | Sys_error why) -> complain why
    | exception Stack_overflow ->
        complain "the stack is too small; raise the hard limit of 'ulimit -s'"
    | exception Out_of_memory ->
        complain (Printf.sprintf "out of memory, or past the limit of %d GiB" most_gibibytes))
