//! Lanes that part at a branch or in a loop meet again where the source says.
//!
//! Seeded programs hash the set of active lanes at many points of tangled control flow. The expected
//! hashes follow the rules of `SPV_KHR_maximal_reconvergence`, with lanes as the bits of a mask.

use dxpack::compile::{Options, Source, compile};
use dxpack::info::ShaderStage;
use proptest::prelude::RngExt;
use proptest::test_runner::TestRng;

use crate::hlsl::random::seeded;
use crate::judge::{self, Run};

/// The least that a wave has.
const LANES: u32 = 4;
const DEPTH: u32 = 3;

type Lanes = u32;
type Block = Vec<Statement>;

enum Statement {
    Ballot,
    /// Taken by the lanes in `set`, which turns with the innermost counter.
    If {
        set: Lanes,
        then: Block,
        otherwise: Block,
    },
    /// Each lane runs as many iterations as its number.
    For(Block),
    /// The same, but it is left from a branch in its middle, after `tail`.
    Until {
        before: Block,
        tail: Block,
        after: Block,
    },
    /// Case 0, case 1 and the default, by the lane's number.
    Switch([Block; 3]),
    Call(Block),
    Jump(Jump),
}

#[derive(Clone, Copy, PartialEq)]
enum Jump {
    Break,
    Continue,
    Return,
}

fn block(random: &mut TestRng, depth: u32, jumps: &[Jump]) -> Block {
    Vec::from_iter((0..random.random_range(1..3)).map(|_| statement(random, depth, jumps)))
}

fn arm(random: &mut TestRng, depth: u32, jumps: &[Jump]) -> Block {
    let mut arm = block(random, depth, jumps);
    arm.extend(jumps.get(random.random_range(0..2 * jumps.len())).copied().map(Statement::Jump));
    arm
}

fn statement(random: &mut TestRng, depth: u32, jumps: &[Jump]) -> Statement {
    use Jump::{Break, Continue, Return};
    let Some(depth) = depth.checked_sub(1) else { return Statement::Ballot };
    match random.random_range(0..10) {
        0..3 => Statement::If {
            set: random.random_range(1..(1 << LANES) - 1),
            then: arm(random, depth, jumps),
            otherwise: if random.random() { block(random, depth, jumps) } else { Vec::new() },
        },
        3..5 => Statement::For(block(random, depth, &[Break, Continue, Return])),
        5 => Statement::Until {
            before: block(random, depth, &[Break, Return]),
            tail: block(random, depth, &[Return]),
            after: block(random, 0, &[]),
        },
        6 => Statement::Switch([(); 3].map(|()| arm(random, depth, &[jumps, &[Break]].concat()))),
        7 => Statement::Call(block(random, depth, &[Return])),
        _ => Statement::Ballot,
    }
}

/// The lanes that wait at the end of a loop or a `switch`, and at the end of an iteration.
#[derive(Default)]
struct Waiting {
    broken: Lanes,
    continued: Lanes,
}

/// Returns the lanes that reach the end of the block.
fn run(
    block: &Block,
    mut on: Lanes,
    counter: u32,
    waiting: &mut Waiting,
    hashes: &mut [u32],
) -> Lanes {
    let above = |count: u32| Lanes::MAX << count;
    for statement in block {
        match statement {
            Statement::Ballot => {
                let active = hashes.iter_mut().zip(0..).filter(|&(_, lane)| on >> lane & 1 != 0);
                active.for_each(|(hash, _)| *hash = hash.wrapping_mul(17).wrapping_add(on));
            }
            Statement::If { set, then, otherwise } => {
                let taken = (set << LANES | set) >> counter;
                on = run(then, on & taken, counter, waiting, hashes)
                    | run(otherwise, on & !taken, counter, waiting, hashes);
            }
            Statement::For(body) => {
                let mut inner = Waiting::default();
                for counter in 0..LANES {
                    inner.broken |= on & !above(counter + 1);
                    on = run(body, on & above(counter + 1), counter, &mut inner, hashes);
                    on |= std::mem::take(&mut inner.continued);
                }
                on = inner.broken;
            }
            Statement::Until { before, tail, after } => {
                let mut inner = Waiting::default();
                for counter in 0..LANES {
                    on = run(before, on, counter, &mut inner, hashes);
                    let done = run(tail, on & !above(counter + 1), counter, &mut inner, hashes);
                    inner.broken |= done;
                    on = run(after, on & above(counter + 1), counter, &mut inner, hashes);
                }
                on = inner.broken;
            }
            Statement::Switch(cases) => {
                let mut inner = Waiting::default();
                for (case, lanes) in cases.iter().zip([1, 2, above(2)]) {
                    let done = run(case, on & lanes, counter, &mut inner, hashes);
                    inner.broken |= done;
                }
                waiting.continued |= inner.continued;
                on = inner.broken;
            }
            Statement::Call(body) => _ = run(body, on, 0, &mut Waiting::default(), hashes),
            Statement::Jump(Jump::Break) => waiting.broken |= std::mem::take(&mut on),
            Statement::Jump(Jump::Continue) => waiting.continued |= std::mem::take(&mut on),
            Statement::Jump(Jump::Return) => on = 0,
        }
    }
    on
}

/// What the languages spell differently.
struct Language {
    source: fn(&str) -> Source<'_>,
    globals: &'static str,
    function: &'static str,
    variable: &'static str,
    ballot: &'static str,
    entry: &'static str,
}

const LANGUAGES: [Language; 3] = [
    Language {
        source: |text| Source::Hlsl(text),
        globals: "RWStructuredBuffer<uint> hashes; static uint lane, hash;",
        function: "void",
        variable: "uint",
        ballot: "WaveActiveBallot",
        entry: "[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) { lane = i;",
    },
    Language {
        source: |text| Source::Glsl(text, ShaderStage::Compute),
        globals: "#version 460\n#extension GL_KHR_shader_subgroup_ballot : enable
            layout(binding = 0) buffer Out { uint hashes[]; }; uint lane, hash = 0;",
        function: "void",
        variable: "uint",
        ballot: "subgroupBallot",
        entry: "layout(local_size_x = 4) in; void main() { lane = gl_LocalInvocationIndex;",
    },
    Language {
        source: |text| Source::Wgsl(text),
        globals: "@group(0) @binding(0) var<storage, read_write> hashes: array<u32>;
            var<private> lane: u32; var<private> hash: u32;",
        function: "fn",
        variable: "var",
        ballot: "subgroupBallot",
        entry: "@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
            lane = i;",
    },
];

impl Language {
    fn program(&self, program: &Block) -> String {
        let mut functions = Vec::new();
        let body = self.text(program, "0u", &mut functions);
        let Self { globals, entry, .. } = self;
        format!("{globals}\n{}\n{entry}\n{body}}}", functions.join("\n"))
    }

    fn text(&self, block: &Block, counter: &str, functions: &mut Vec<String>) -> String {
        block.iter().map(|it| self.statement(it, counter, functions)).collect()
    }

    fn statement(
        &self,
        statement: &Statement,
        counter: &str,
        functions: &mut Vec<String>,
    ) -> String {
        let (variable, own) = (self.variable, format!("i{counter}"));
        let mut text = |block, counter| self.text(block, counter, functions);
        match statement {
            Statement::Ballot => {
                format!("hash = hash * 17u + {}(true).x; hashes[lane] = hash; ", self.ballot)
            }
            Statement::If { set, then, otherwise } => format!(
                "if ((({set}u >> ((lane + {counter}) & 3u)) & 1u) != 0u) {{ {}}} else {{ {}}} ",
                text(then, counter),
                text(otherwise, counter)
            ),
            Statement::For(body) => {
                format!(
                    "for ({variable} {own} = 0u; {own} < lane; {own}++) {{ {}}} ",
                    text(body, &own)
                )
            }
            Statement::Until { before, tail, after } => format!(
                "for ({variable} {own} = 0u; ; {own}++) {{ {}if ({own} >= lane) {{ {}break; }} {}}} ",
                text(before, &own),
                text(tail, &own),
                text(after, &own)
            ),
            Statement::Switch(cases) => {
                let cases =
                    ["case 0u", "case 1u", "default"].iter().zip(cases).map(|(label, case)| {
                        let has_jump = matches!(case.last(), Some(Statement::Jump(_)));
                        let end = if has_jump { "" } else { "break; " };
                        format!("{label}: {{ {}{end}}} ", text(case, counter))
                    });
                format!("switch (lane) {{ {}}} ", String::from_iter(cases))
            }
            Statement::Call(body) => {
                let (body, name) = (text(body, "0u"), format!("f{}", functions.len()));
                functions.push(format!("{} {name}() {{ {body}}}", self.function));
                format!("{name}(); ")
            }
            Statement::Jump(Jump::Break) => "break; ".into(),
            Statement::Jump(Jump::Continue) => "continue; ".into(),
            Statement::Jump(Jump::Return) => "return; ".into(),
        }
    }
}

/// Set `DXPACK_PROGRAMS` to try more seeds than CI does.
#[test]
#[ignore = "needs tests/judges"]
fn lanes_meet_again_where_the_source_says() {
    let count = std::env::var("DXPACK_PROGRAMS").map_or(150, |count| count.parse().unwrap());
    let (mut containers, mut failures) = (Vec::new(), Vec::new());
    for (seed, language) in (0..count).zip(LANGUAGES.iter().cycle()) {
        let mut body = block(&mut seeded(seed), DEPTH, &[Jump::Return]);
        body.push(Statement::Ballot);
        let program =
            if seed % 2 == 0 { body } else { vec![Statement::Call(body), Statement::Ballot] };
        let mut expected = vec![0; LANES as usize];
        run(&program, (1 << LANES) - 1, 0, &mut Waiting::default(), &mut expected);

        let text = language.program(&program);
        let options = Options::new().with_entry("main").with_stage(ShaderStage::Compute);
        let container = compile((language.source)(&text), &options).expect(&text);
        let written = Run::new().words("u0", &[0; LANES as usize]).dispatch(&container, [1; 3]);
        let found = written.map(|written| written.words("u0"));
        if found.as_ref() != Ok(&expected) {
            failures.push(format!("seed {seed}: {found:?}, not {expected:?}\n{text}"));
        }
        containers.push((format!("seed {seed}"), container));
    }
    assert!(failures.is_empty(), "{} differ:\n{}", failures.len(), failures.join("\n"));
    judge::assert_valid(&containers);
}
