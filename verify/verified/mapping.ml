(* The OCaml side of Extraction.v. A verdict rests on this file. *)

(* Zarith's, under a name that Coq's own module Z does not hide. *)
module Z = Z

(* Binary digits, the lowest first. *)
type positive = XI of positive | XO of positive | XH

let rec mirror n lower =
  if n = 1 then lower else mirror (n lsr 1) (if n land 1 = 1 then XI lower else XO lower)
let index n = mirror (n + 1) XH
let monus (a : int) b = if a < b then 0 else a - b
let match_nat zero successor n = if n = 0 then zero () else successor (n - 1)

let rec z_pos =
  function XH -> Z.one | XO p -> Z.shift_left (z_pos p) 1 | XI p -> Z.succ (z_pos (XO p))
let z_neg p = Z.neg (z_pos p)

let rec z_digits z =
  if Z.equal z Z.one then XH
  else if Z.is_odd z then XI (z_digits (Z.shift_right z 1))
  else XO (z_digits (Z.shift_right z 1))

let match_z zero positive negative z =
  match Z.sign z with 0 -> zero () | 1 -> positive (z_digits z) | _ -> negative (z_digits (Z.neg z))
