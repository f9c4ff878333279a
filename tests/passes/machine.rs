//! Runs the listing of a compute shader, so that a test can judge values without a driver.
//!
//! It knows the instructions that the tests' programs compile to, and panics at any other.

use std::collections::HashMap;

/// A scalar's bits in the first word, or the members of a struct. An address is the number of its
/// array and the index, and a handle is 0 for the input or 1 for the output.
type Value = [u64; 4];

struct Code<'a> {
    lines: Vec<&'a str>,
    labels: HashMap<String, usize>,
}

#[derive(Default)]
struct Thread<'a> {
    id: u64,
    line: usize,
    block: String,
    values: HashMap<&'a str, Value>,
    is_done: bool,
}

struct Machine<'a> {
    code: Code<'a>,
    /// The input, the output, the globals and then each thread's variables.
    arrays: Vec<Vec<u64>>,
    globals: HashMap<&'a str, u64>,
    /// The words in an element of the input and of the output.
    strides: [u64; 2],
}

/// Runs one group, each thread up to the next barrier, and returns the output. The buffers are
/// structured ones with an element for each thread, or raw ones.
pub fn run(listing: &str, threads: u32, input: &[u32], output_words: usize) -> Vec<u32> {
    let arrays = vec![input.iter().map(|&word| word.into()).collect(), vec![0; output_words]];
    let strides = [input.len(), output_words].map(|words| words as u64 / u64::from(threads));
    let mut machine = Machine { code: Code::of(listing), arrays, globals: HashMap::new(), strides };
    for line in listing.lines().filter(|line| line.starts_with('@')) {
        let (name, rest) = line.split_once(" = ").unwrap();
        let mut array = vec![0; length_of(rest)];
        if let Some((_, elements)) = rest.split_once("] [") {
            let elements = split(elements.split(']').next().unwrap()).into_iter();
            array = elements.map(|element| machine.typed(&Thread::default(), element)[0]).collect();
        }
        machine.globals.insert(name, machine.arrays.len() as u64);
        machine.arrays.push(array);
    }
    let start = |id| Thread { id, block: "%0".into(), ..Thread::default() };
    let mut threads = Vec::from_iter((0..threads.into()).map(start));
    while threads.iter().any(|thread| !thread.is_done) {
        for thread in threads.iter_mut().filter(|thread| !thread.is_done) {
            while machine.step(thread) {}
        }
    }
    machine.arrays[1].iter().map(|&word| u32::try_from(word).unwrap()).collect()
}

impl<'a> Code<'a> {
    fn of(listing: &'a str) -> Self {
        let body = listing.lines().skip_while(|line| !line.starts_with("define void @main"));
        let mut code = Self { lines: Vec::new(), labels: HashMap::new() };
        for line in body.skip(1).take_while(|&line| line != "}") {
            match line.strip_prefix("; <label>:").and_then(|rest| rest.split(' ').next()) {
                Some(number) => _ = code.labels.insert(format!("%{number}"), code.lines.len()),
                None if line.is_empty() => {}
                None => code
                    .lines
                    .push(line.split(" ;").next().unwrap().split(", !").next().unwrap().trim()),
            }
        }
        code
    }
}

fn length_of(ty: &str) -> usize {
    ty.split_once('[').map_or(1, |(_, rest)| rest.split(' ').next().unwrap().parse().unwrap())
}

/// At the commas that are within no brackets.
fn split(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let items = list.split(|c| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        c == ',' && depth == 0
    });
    items.map(str::trim).collect()
}

fn in_parentheses(text: &str) -> &str {
    &text[text.find('(').unwrap() + 1..text.rfind(')').unwrap()]
}

fn width_of(ty: &str) -> u32 {
    ty.strip_prefix('i').and_then(|bits| bits.parse().ok()).unwrap_or(64)
}

fn signed(bits: u64, ty: &str) -> i64 {
    (bits << (64 - width_of(ty))).cast_signed() >> (64 - width_of(ty))
}

fn cut(bits: u64, ty: &str) -> u64 {
    bits & u64::MAX >> (64 - width_of(ty))
}

/// Both `float` and `double` are kept as doubles.
#[expect(clippy::cast_possible_truncation, reason = "that is the rounding")]
fn real(number: f64, ty: &str) -> u64 {
    if ty == "float" { f64::from(number as f32) } else { number }.to_bits()
}

impl<'a> Machine<'a> {
    fn operand(&self, thread: &Thread<'a>, ty: &str, text: &str) -> Value {
        let bits = match text {
            _ if text.starts_with('%') => return thread.values[text],
            _ if text.starts_with('@') => return [self.globals[text], 0, 0, 0],
            "true" => 1,
            "false" | "undef" | "zeroinitializer" => 0,
            _ if text.starts_with("0x") => u64::from_str_radix(&text[2..], 16).unwrap(),
            _ if ty.starts_with('i') => cut(text.parse::<i64>().unwrap().cast_unsigned(), ty),
            _ => text.parse::<f64>().unwrap().to_bits(),
        };
        [bits, 0, 0, 0]
    }

    /// An operand that follows its type.
    fn typed(&self, thread: &Thread<'a>, text: &str) -> Value {
        match text.split_once("getelementptr") {
            Some((_, address)) => self.address(thread, in_parentheses(address)),
            None => self.operand(
                thread,
                text.split(' ').next().unwrap(),
                text.rsplit(' ').next().unwrap(),
            ),
        }
    }

    fn address(&self, thread: &Thread<'a>, operands: &str) -> Value {
        let [_, array, _, index] = split(operands)[..] else { panic!("{operands}") };
        [self.typed(thread, array)[0], self.typed(thread, index)[0], 0, 0]
    }

    fn word(&mut self, [array, index, ..]: Value) -> &mut u64 {
        &mut self.arrays[usize::try_from(array).unwrap()][usize::try_from(index).unwrap()]
    }

    /// The target's phis all read before any is set.
    fn jump(&self, thread: &mut Thread<'a>, label: &str) {
        let label = label.rsplit(' ').next().unwrap();
        let mut values = Vec::new();
        thread.line = self.code.labels[label];
        while let Some((name, phi)) = self.code.lines[thread.line].split_once(" = phi ") {
            let (ty, pairs) = phi.split_once(' ').unwrap();
            let mut pairs = split(pairs).into_iter().map(|pair| split(&pair[1..pair.len() - 1]));
            let pair = pairs.find(|pair| pair[1] == thread.block).unwrap();
            values.push((name, self.operand(thread, ty, pair[0])));
            thread.line += 1;
        }
        thread.values.extend(values);
        thread.block = label.into();
    }

    /// Returns whether the thread can go on.
    fn step(&mut self, thread: &mut Thread<'a>) -> bool {
        let line = self.code.lines[thread.line];
        thread.line += 1;
        let (name, instruction) = line.split_once(" = ").unwrap_or(("", line));
        let (op, rest) = instruction.split_once(' ').unwrap();
        let rest = rest.trim_start_matches("fast ").trim_start_matches("inbounds ");
        let items = split(rest);
        let scalar = |bits| [bits, 0, 0, 0];
        let value = match (op, &items[..]) {
            ("ret", _) => {
                thread.is_done = true;
                return false;
            }
            ("call", _) if rest.contains("@dx.op.barrier") => return false,
            ("br" | "switch", _) => {
                let label = self.target(thread, op, &items);
                self.jump(thread, label);
                return true;
            }
            ("alloca", _) => {
                // What a GPU leaves in new memory is not zero either.
                const STALE: u64 = 0xBAD;
                self.arrays.push(vec![STALE; length_of(rest)]);
                scalar(self.arrays.len() as u64 - 1)
            }
            ("getelementptr", _) => self.address(thread, rest),
            ("load", [_, address, ..]) => scalar(*self.word(self.typed(thread, address))),
            ("store", [value, address, ..]) => {
                *self.word(self.typed(thread, address)) = self.typed(thread, value)[0];
                return true;
            }
            ("extractvalue", [whole, index]) => {
                scalar(self.typed(thread, whole)[index.parse::<usize>().unwrap()])
            }
            ("select", [condition, if_true, if_false]) => self.typed(
                thread,
                if self.typed(thread, condition)[0] == 1 { if_true } else { if_false },
            ),
            ("call", _) => self.call(thread, rest),
            (_, [conversion]) => {
                let [from, value, "to", to] = Vec::from_iter(conversion.split(' '))[..] else {
                    panic!("{line}")
                };
                scalar(convert(op, self.operand(thread, from, value)[0], from, to))
            }
            (_, [first, right]) => {
                let words = Vec::from_iter(first.split(' '));
                let [.., ty, left] = words[..] else { panic!("{line}") };
                let [left, right] = [left, right].map(|text| self.operand(thread, ty, text)[0]);
                scalar(match op {
                    "icmp" | "fcmp" => compare(op, words[0], left, right, ty).into(),
                    _ => binary(op, left, right, ty),
                })
            }
            _ => panic!("{line}"),
        };
        thread.values.insert(name, value);
        true
    }

    fn target(&self, thread: &Thread<'a>, op: &str, items: &[&'a str]) -> &'a str {
        match (op, items) {
            ("br", [only]) => only,
            ("br", [condition, if_true, if_false]) => {
                if self.typed(thread, condition)[0] == 1 {
                    if_true
                } else {
                    if_false
                }
            }
            _ => {
                let cases = self.code.lines[thread.line..].iter().take_while(|&&line| line != "]");
                let mut cases = cases.map(|case| case.split_once(", ").unwrap());
                let case = cases
                    .find(|(value, _)| self.typed(thread, value) == self.typed(thread, items[0]));
                case.map_or(items[1].trim_end_matches(" ["), |(_, label)| label)
            }
        }
    }

    fn call(&mut self, thread: &Thread<'a>, call: &str) -> Value {
        let class = call.split("@dx.op.").nth(1).unwrap().split(['.', '(']).next().unwrap();
        let texts = split(in_parentheses(call));
        let ty = texts.last().unwrap().split(' ').next().unwrap();
        let argument = |at: usize| self.typed(thread, texts[at])[0];
        let pick = |is_first: bool| argument(if is_first { 1 } else { 2 });
        let float = |at| f64::from_bits(argument(at));
        let bits = match (class, argument(0)) {
            ("createHandle", _) | ("annotateHandle", _) => argument(1),
            ("createHandleFromBinding", _) => texts[1].contains("i8 1").into(),
            ("flattenedThreadIdInGroup" | "threadId" | "threadIdInGroup", _) => thread.id,
            ("unary", 27) => float(1).floor().to_bits(),
            ("unary", 30) => argument(1).reverse_bits() >> 32,
            ("unaryBits", 31) => argument(1).count_ones().into(),
            ("unaryBits", 32 | 33) if argument(1) == 0 => u32::MAX.into(),
            ("unaryBits", 32) => argument(1).trailing_zeros().into(),
            ("unaryBits", 33) => (argument(1).leading_zeros() - 32).into(),
            ("binary", 35) => pick(float(1) > float(2)),
            ("binary", 36) => pick(float(1) < float(2)),
            ("binary", 37) => pick(signed(argument(1), ty) > signed(argument(2), ty)),
            ("binary", 38) => pick(signed(argument(1), ty) < signed(argument(2), ty)),
            ("binary", 39) => pick(argument(1) > argument(2)),
            ("binary", 40) => pick(argument(1) < argument(2)),
            ("tertiary", 48 | 49) => {
                binary("add", binary("mul", argument(1), argument(2), ty), argument(3), ty)
            }
            ("bufferLoad" | "rawBufferLoad" | "bufferStore" | "rawBufferStore", _) => {
                let buffer = argument(1);
                let index = match texts[3] {
                    "i32 undef" => argument(2) / 4,
                    _ => argument(2) * self.strides[usize::from(buffer == 1)] + argument(3) / 4,
                };
                let stored =
                    (0..4).filter(|at| class.ends_with("Store") && argument(8) >> at & 1 == 1);
                let stored = Vec::from_iter(stored.map(|at| (at as u64, argument(4 + at))));
                for (at, word) in stored {
                    *self.word([buffer, index + at, 0, 0]) = word;
                }
                let words =
                    &self.arrays[usize::from(buffer == 1)][usize::try_from(index).unwrap()..];
                return std::array::from_fn(|at| words.get(at).copied().unwrap_or(0));
            }
            _ => panic!("{call}"),
        };
        [bits, 0, 0, 0]
    }
}

fn binary(op: &str, left: u64, right: u64, ty: &str) -> u64 {
    let (first, second) = (f64::from_bits(left), f64::from_bits(right));
    let count = right % u64::from(width_of(ty));
    let bits = match op {
        "fadd" => real(first + second, ty),
        "fsub" => real(first - second, ty),
        "fmul" => real(first * second, ty),
        "fdiv" => real(first / second, ty),
        "add" => left.wrapping_add(right),
        "sub" => left.wrapping_sub(right),
        "mul" => left.wrapping_mul(right),
        "udiv" => left / right,
        "urem" => left % right,
        "sdiv" => signed(left, ty).wrapping_div(signed(right, ty)).cast_unsigned(),
        "srem" => signed(left, ty).wrapping_rem(signed(right, ty)).cast_unsigned(),
        "shl" => left << count,
        "lshr" => left >> count,
        "ashr" => (signed(left, ty) >> count).cast_unsigned(),
        "and" => left & right,
        "or" => left | right,
        "xor" => left ^ right,
        _ => panic!("{op}"),
    };
    cut(bits, ty)
}

/// The programs make no NaN, so ordered and unordered tests agree.
fn compare(op: &str, predicate: &str, left: u64, right: u64, ty: &str) -> bool {
    let order = match (op, &predicate[..1]) {
        ("fcmp", _) => f64::from_bits(left).partial_cmp(&f64::from_bits(right)).unwrap(),
        (_, "s") => signed(left, ty).cmp(&signed(right, ty)),
        _ => left.cmp(&right),
    };
    match &predicate[predicate.len() - 2..] {
        "eq" => order.is_eq(),
        "ne" => order.is_ne(),
        "lt" => order.is_lt(),
        "le" => order.is_le(),
        "gt" => order.is_gt(),
        "ge" => order.is_ge(),
        _ => panic!("{predicate}"),
    }
}

#[expect(clippy::cast_possible_truncation, reason = "the programs keep their numbers in range")]
fn convert(op: &str, bits: u64, from: &str, to: &str) -> u64 {
    let number = f64::from_bits(bits);
    match (op, from, to) {
        ("trunc" | "zext", ..) => cut(bits, to),
        ("sext", ..) => cut(signed(bits, from).cast_unsigned(), to),
        ("uitofp", ..) => real(bits as f64, to),
        ("sitofp", ..) => real(signed(bits, from) as f64, to),
        ("fptoui" | "fptosi", ..) => cut((number as i64).cast_unsigned(), to),
        ("fpext" | "fptrunc", ..) => real(number, to),
        ("bitcast", "float", "i32") => (number as f32).to_bits().into(),
        _ => panic!("{op} {from} to {to}"),
    }
}
