//! Seeded random WGSL programs. Each reads `t0` and fills `u1`, and its results are exact.

use std::fmt::Write;

const PRELUDE: &str = "
@group(0) @binding(0) var<storage, read> src: array<u32>;
@group(0) @binding(1) var<storage, read_write> dst: array<u32>;
struct State { v: vec3u, list: array<u32, 5>, grid: array<vec2i, 3>, flag: bool }
const TABLE = array(3u, 141u, 5926u, 53u, 0u, 4294967295u, 97u);
var<private> trail: u32;
var<private> thread: u32;
var<workgroup> own: array<array<u32, 3>, 16>;
";

const DIGEST: &str = "a ^ (b * 3u) ^ dot(s.v, vec3(7u, 11u, 13u)) ^ s.list[a % 5u] \
                      ^ u32(s.grid[b % 3u].y) ^ u32(s.flag) ^ own[thread][a % 3u]";

/// `U`, `I`, `B` and `V` stand for an expression of type `u32`, `i32`, `bool` and `vec3u`. No
/// operation has only constant operands, which naga would fold, or refuse if it overflowed.
#[rustfmt::skip]
const UNSIGNED: &[&str] = &[
    "(U + U)", "(U - U)", "(U * U)", "(U / U)", "(U % (U & 7u))", "(U ^ U)", "(U | U)", "(U & #)",
    "(U << U)", "(U >> U)", "(U >> 5u)", "(U + #)", "(U * #)", "(U % 12u)", "(U / 8u)", "(~U)",
    "min(U, U)", "max(U, #)", "select(U, U, B)", "u32(I)", "u32(B)", "countOneBits(U)",
    "reverseBits(U)", "firstLeadingBit(U)", "countTrailingZeros(U)", "countLeadingZeros(U)",
    "extractBits(U, U % 40u, U % 40u)", "insertBits(U, U, U % 40u, U % 40u)", "dot(V, V)",
    "V[U % 3u]", "TABLE[U % 7u]", "src[U % 256u]", "s.list[U % 5u]", "own[thread][U % 3u]",
    "u32(f32(U % 1000u) * 0.25 - 9.0)", "dot4U8Packed(U, U)", 
    "min(pack4xU8Clamp(vec4(V, U) >> vec4(23u)), U)",
];
#[rustfmt::skip]
const SIGNED: &[&str] = &[
    "i32(U)", "(I + I)", "(I * I)", "(I / (I % 4))", "(I % (I % 9))", "(I >> U)", "(-I)", "abs(I)",
    "sign(I)", "clamp(I, -90, 90)", "firstLeadingBit(I)", "extractBits(I, U % 40u, U % 40u)",
    "s.grid[U % 3u][U % 2u]", "unpack4xI8(U)[U % 4u]", "i32(floor(f32(I % 500) / 8.0))",
];
#[rustfmt::skip]
const BOOLEAN: &[&str] = &[
    "(U < U)", "(I >= I)", "(U % 3u == 1u)", "(U % 5u != 0u)", "(B && B)", "(B || B)", "(!B)",
    "(B != B)", "any(V > V)", "all(V != V)",
];
#[rustfmt::skip]
const VECTOR: &[&str] = &[
    "vec3(U, U, #)", "(V + V)", "(V * U)", "V.zxy", "(V / (V ^ s.v))", "select(V, V, V < V)", "select(V, V, B)",
];
#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "a = U;", "b += U;", "trail = trail * 31u + U;", "trail = trail * 31u + U;", "*out ^= U;",
    "s.v = V;", "s.v[U % 3u] = U;", "s.list[U % 5u] = U;", "s.grid[U % 3u][U % 2u] = I;",
    "s.flag = B;", "s = State(V, s.list, s.grid, B);", "own[thread][U % 3u] += U;",
    "{ let old = s; s.list[U % 5u] = U; a ^= old.list[U % 5u]; }",
    "{ var fresh: array<u32, 3>; fresh[U % 3u] += U; b ^= fresh[U % 3u]; }",
];

struct Generator {
    state: u64,
    text: String,
    /// How many functions there are to call.
    functions: usize,
}

pub fn program(seed: u64) -> String {
    let mut generator = Generator { state: seed, text: PRELUDE.into(), functions: 0 };
    for index in 0..3 {
        let _ = writeln!(generator.text, "fn f{index}(x: u32, out: ptr<function, u32>) -> u32 {{");
        generator.text += "var a = x; var b = x ^ trail; var s: State;\n";
        generator.block(3, false);
        let _ = writeln!(generator.text, "return {DIGEST};\n}}");
        generator.functions += 1;
    }
    generator.text
        + "@compute @workgroup_size(16)
           fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) index: u32) {
               thread = index;
               var out = id.x;
               dst[id.x * 3u] = f2(src[id.x], &out) + f1(src[id.x + 99u], &out);
               dst[id.x * 3u + 1u] = out;
               dst[id.x * 3u + 2u] = trail;
           }"
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        usize::try_from(self.state >> 33).unwrap() % bound
    }

    /// Writes a pattern, with an expression of at most this depth for each placeholder.
    fn fill(&mut self, pattern: &str, depth: u32) {
        let mut previous = ' ';
        for (at, character) in pattern.char_indices() {
            let is_word = |neighbour: char| neighbour.is_alphanumeric();
            let is_alone = !is_word(previous) && !pattern[at + 1..].starts_with(is_word);
            let (leaves, patterns): (&[&str], _) = match character {
                'U' if is_alone => {
                    (&["a", "b", "x", "trail", "s.v.y", "s.list[2]", "(*out)"], UNSIGNED)
                }
                'I' if is_alone => (&["i32(a)", "i32(b)", "s.grid[1].x"], SIGNED),
                'B' if is_alone => (&["s.flag", "(a % 2u == 0u)", "(b % 3u == 0u)"], BOOLEAN),
                'V' if is_alone => (&["s.v", "vec3(a, b, x)"], VECTOR),
                '#' => {
                    (&["0u", "1u", "2u", "255u", "4096u", "2654435769u", "4294967295u"], &[][..])
                }
                _ => (&[], &[][..]),
            };
            previous = character;
            if leaves.is_empty() {
                self.text.push(character);
                continue;
            }
            let is_leaf = depth == 0 || patterns.is_empty() || self.below(4) == 0;
            let choices = if is_leaf { leaves } else { patterns };
            let choice = choices[self.below(choices.len())];
            self.fill(choice, depth.saturating_sub(1));
        }
    }

    fn block(&mut self, depth: u32, is_in_loop: bool) {
        for _ in 0..=self.below(4) {
            self.statement(depth, is_in_loop);
            self.text.push('\n');
        }
    }

    /// Writes a pattern, with a block for each `@`.
    fn nest(&mut self, pattern: &str, depth: u32, is_in_loop: bool) {
        for (index, piece) in pattern.split('@').enumerate() {
            if index > 0 {
                self.block(depth - 1, is_in_loop);
            }
            self.fill(piece, 2);
        }
    }

    fn statement(&mut self, depth: u32, is_in_loop: bool) {
        match self.below(16) {
            0 if depth > 0 => self.nest("if B {@} else {@}", depth, is_in_loop),
            1 if depth > 0 => self.nest("if B {@}", depth, is_in_loop),
            2 if depth > 0 => {
                self.nest("for (var i = U % 4u; i < 4u; i++) { a += i; @}", depth, true);
            }
            3 if depth > 0 => {
                let pattern = "{ var n = 0u; loop {@ continuing { n++; break if n > 2u || B; } } }";
                self.nest(pattern, depth, true);
            }
            4 if depth > 0 => {
                let pattern =
                    "switch U % 5u { case 0u: {@} default: {@} case 2u, 4u: { if B { break; } @} }";
                self.nest(pattern, depth, is_in_loop);
            }
            5 if is_in_loop => self.fill("if B { break; }", 2),
            6 if is_in_loop => self.fill("if B { continue; }", 2),
            7 if depth < 3 => self.fill(&format!("if B {{ return {DIGEST}; }}"), 2),
            8 if self.functions > 0 => {
                let callee = self.below(self.functions);
                self.fill(&format!("{{ var c = b; a ^= f{callee}(U, &c); b = c; }}"), 2);
            }
            _ => {
                let pattern = STATEMENTS[self.below(STATEMENTS.len())];
                self.fill(pattern, 2);
            }
        }
    }
}
