//! The stream of tokens. `tests/root_signature` has more cases of macros, conditions and includes.

use std::io;
use std::path::Path;

use super::*;

struct Run {
    result: Preprocessed,
    interner: Interner,
    sources: SourceMap,
    diagnostics: Vec<Diagnostic>,
}

impl Run {
    fn of(files: &[(&str, &str)], dialect: Dialect) -> Self {
        let resolver = |path: &Path| {
            let found = files.iter().find(|(name, _)| Path::new(name) == path);
            found.map(|(_, text)| text.as_bytes().to_vec()).ok_or(io::ErrorKind::NotFound.into())
        };
        let source = HlslSource::new(files[0].0, files[0].1).with_resolver(&resolver);
        let (mut interner, mut sources, mut diagnostics) = Default::default();
        let result = preprocess(&source, dialect, &mut interner, &mut sources, &mut diagnostics);
        Self { result, interner, sources, diagnostics }
    }

    fn new(text: &str) -> Self {
        Self::of(&[("a", text)], Dialect::default())
    }

    /// The tokens, with one space between each two.
    fn words(&self) -> String {
        let words = self.result.tokens.iter().filter_map(|token| match token.kind {
            TokenKind::End => None,
            TokenKind::PragmaEnd => Some("$"),
            _ => Some(self.interner.text(token.symbol)),
        });
        words.collect::<Vec<_>>().join(" ")
    }

    fn messages(&self) -> String {
        let printed = self.diagnostics.iter().map(|diagnostic| diagnostic.display(&self.sources));
        crate::support::terminal::joined(printed, "\n")
    }
}

#[track_caller]
fn assert_words(text: &str, expected: &str) {
    let run = Run::new(text);
    assert_eq!((run.words().as_str(), run.messages().as_str()), (expected, ""), "{text}");
}

#[test]
fn tokens_are_cut_as_dxc_cuts_them() {
    assert_words(
        "1.#INF 1.xxx 1.0.rg .5f.x 1e+3-1 1.e-2h",
        "1.#INF 1 . xxx 1.0 . rg .5f . x 1e+3 - 1 1.e-2h",
    );
    assert_words(
        "a<<=b>>=c...d..e::f->g+++h&&=",
        "a <<= b >>= c ... d . . e :: f -> g ++ + h && =",
    );
    assert_words("'\\'' \"a\\\"//\" /**/x/***/y// z", "'\\'' \"a\\\"//\" x y");
    assert_words(
        "fl\\\noat a+\\ \r\n=1\\\n2 /\\\n* *\\\n/ \"x\\\ny\" // \\\nz",
        "float a += 12 \"xy\"",
    );
}

/// The examples of C99's section 6.10.3.5.
#[test]
fn the_standard_s_examples_expand_as_it_says() {
    let macros = "#define x 3\n#define f(a) f(x * (a))\n#undef x\n#define x 2\n#define g f
        #define z z[0]\n#define h g(~\n#define m(a) a(w)\n#define w 0,1\n#define t(a) a
        #define p() int\n#define q(x) x\n#define r(x,y) x ## y\n#define str(x) # x
        #define t3(x,y,z) x ## y ## z\n";
    for (code, expected) in [
        (
            "f(y+1) + f(f(z)) % t(t(g)(0) + t)(1);",
            "f(2 * (y+1)) + f(2 * (f(2 * (z[0])))) % f(2 * (0)) + t(1);",
        ),
        (
            "g(x+(3,4)-w) | h 5) & m\n(f)^m(m);",
            "f(2 * (2+(3,4)-0,1)) | f(2 * (~ 5)) & f(2 * (0,1))^m(0,1);",
        ),
        ("p() i[q()] = { q(1), r(2,3), r(4,), r(,5), r(,) };", "int i[] = { 1, 23, 4, 5, };"),
        ("{ str(hello), str() };", "{ \"hello\", \"\" };"),
        ("t3(1,2,3), t3(,4,5), t3(6,,7), t3(8,9,), t3(10,,), t3(,,)", "123, 45, 67, 89, 10,"),
    ] {
        assert_words(&format!("{macros}{code}"), &Run::new(expected).words());
    }
}

#[test]
fn directives_may_stand_within_arguments() {
    assert_words("#define F(a, b) b a\nF(1,\n#if defined F\n2\n#else\n3\n#endif\n)", "2 1");
}

#[test]
fn pragmas_stay_in_the_stream() {
    assert_words(
        "#define R row_major\n#pragma pack_matrix(R)\na _Pragma(\"b R\") c\n#pragma once",
        "pragma pack_matrix ( row_major ) $ a pragma b R $ c",
    );
    let glsl = Dialect { language: Language::Glsl, ..Dialect::default() };
    let run =
        Run::of(&[("a", "#version 450\n#extension E : enable\n__VERSION__ __HLSL_VERSION")], glsl);
    assert_eq!(run.words(), "version 450 $ extension E : enable $ 450 __HLSL_VERSION");
}

/// The words are those of DXC and of glslang.
#[test]
fn true_holds_only_in_hlsl() {
    let files = [("a", "#define ON true\n#if ON\nyes\n#else\nno\n#endif")];
    assert_eq!(Run::of(&files, Dialect::default()).words(), "yes");
    let glsl = Dialect { language: Language::Glsl, ..Dialect::default() };
    assert_eq!(Run::of(&files, glsl).words(), "no");
}

#[test]
fn legacy_expansion_expands_what_is_pasted() {
    let files = [("a", "#define N 1\n#define T(n) t##n\nT(N)")];
    assert_eq!(Run::of(&files, Dialect::default()).words(), "tN");
    let legacy = Dialect { expands_paste_operands: true, ..Dialect::default() };
    assert_eq!(Run::of(&files, legacy).words(), "t1");
}

#[test]
fn only_a_whole_guard_keeps_a_file_from_being_read_again() {
    let main = ("a", "#include \"h\"\n#include \"h\"\n#undef G\n#include \"h\"");
    for (header, words, readings) in [
        ("// h\n#ifndef G\n#define G\n#if 1\nx\n#else\n#endif\n#endif // G\n", "x x", 2),
        ("#ifndef G\n#define G\nx\n#endif\ny", "x y y x y", 3),
        ("y\n#ifndef G\n#define G\nx\n#endif", "y x y y x", 3),
        ("#ifndef G\n#define G\nx\n#else\ny\n#endif", "x y x", 3),
    ] {
        let run = Run::of(&[main, ("h", header)], Dialect::default());
        let read = run.sources.files().filter(|&(path, _)| path == "h").count();
        assert_eq!((run.words().as_str(), read, run.result.files.len()), (words, readings, 2));
    }
}

/// DXC gives these lines.
#[test]
fn a_macros_line_is_that_on_which_its_call_ends() {
    let run = Run::of(&[("a", "#define F(x) x __LINE__\nF(\n__LINE__\n)")], Dialect::default());
    assert_eq!(run.words(), "3 4");
}

#[test]
fn all_errors_are_reported_with_their_trails() {
    let header = "#define CAT(a) a ## +\n#define USE CAT(x)\n\tUSE\n#line 40 \"b\"\n#warning old";
    let run = Run::of(&[("a", "#bogus\n#include \"h\"\nend"), ("h", header)], Dialect::default());
    assert_eq!(run.words(), "end");
    let expected = "\
a:1:2: error: expected a directive such as `define` or `include`, found `bogus`
#bogus
 ^~~~~
In file included from a:2:
h:3:2: error: `##` makes `x+`, which is not one token
    USE
    ^~~
h:2:17: note: expanded from macro 'USE'
#define USE CAT(x)
                ^
help: remove the `##`: tokens that stand side by side need none, nor do strings
In file included from a:2:
b:40:2: warning: old [-W#warnings]
#warning old
 ^~~~~~~";
    assert_eq!(run.messages(), expected);
}

#[test]
fn a_changed_macro_is_a_warning_unless_a_pragma_hides_it() {
    let count = |text: &str| Run::new(&format!("#define A 1\n{text}")).diagnostics.len();
    assert_eq!((count("#define A  1"), count("#define A 2")), (0, 1));
    assert_eq!(count("#pragma dxc diagnostic ignored \"-Wmacro-redefined\"\n#define A 2"), 0);
}

#[test]
fn printed_text_has_the_same_tokens_on_the_same_lines() {
    let main =
        "#define N -1\n#define ID(x) x\n#include \"h\"\n  a -N ID(b)ID(c)\n\n_Pragma(\"p\") d";
    let run = Run::of(&[("a", main), ("h", "\nint h;")], Dialect::default());
    let text = run.result.to_text(&run.interner, &run.sources).unwrap();
    let again = Run::new(&text);
    assert_eq!(again.words(), run.words(), "{text}");
    let lines = |run: &Run| -> Vec<_> {
        let tokens = run.result.tokens.iter().filter(|token| token.kind != TokenKind::End);
        tokens.map(|token| format!("{:?}", run.sources.line(token.span))).collect()
    };
    assert_eq!(lines(&again), lines(&run), "{text}");
}

#[test]
fn arguments_that_double_and_nested_pragmas_hit_a_limit() {
    let doubling = format!("#define D(x) (x+x)\n{}1{}", "D(".repeat(30), ")".repeat(30));
    for text in [doubling, "_Pragma(".repeat(10_000)] {
        let run = Run::new(&text);
        assert_eq!(run.result.error_kind, Some(ErrorKind::LimitExceeded));
        assert_eq!(run.words(), "");
    }
}
