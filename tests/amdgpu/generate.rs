//! Random notes, full of strings that look like something else.

use dxpack::amdgpu::hsa::{Kernel, Metadata};
use dxpack::amdgpu::{Content, Key, Map, Note, Value};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "0", "12", "-3", "0x1F", "0x", "08", "0b1", "0o7", "1e3", "1.5", ".", "p2", "+", "inf", "nan", "(1)", ".inf",
    "true", "false", "True", "yes", "null", "~", "; c", "// c", "/*", "*/", "#", " ", "\t", "\n", "\r",
    ".end_amdgpu_pal_metadata", ".end_amdgpu_metadata", ".end_amd_amdgpu_hsa_metadata", "---", "...",
    "'", "\"", "\\", ":", "-", "?", ",", "[", "}", "!str", "&", "*", "|", "%", "a", "é", "\u{1B}", "\u{85}",
    "\u{2028}", "\u{FEFF}", "\u{FFFD}", "😀",
];

pub fn text() -> impl Strategy<Value = String> {
    vec(select(PIECES), 0..4).prop_map(|pieces| pieces.concat())
}

/// YAML gives keys no tags, so these keys end in a letter that keeps them strings.
fn yaml_key() -> impl Strategy<Value = Key> {
    prop_oneof![any::<i32>().prop_map(Key::from), text().prop_map(|text| (text + " z").into())]
}

fn value(key: BoxedStrategy<Key>) -> impl Strategy<Value = Value> {
    let scalar = prop_oneof![
        1 => Just(Value::Nil),
        1 => any::<bool>().prop_map(Value::from),
        1 => (any::<i64>(), 0..64_u32).prop_map(|(number, shift)| Value::from(number >> shift)),
        1 => any::<u64>().prop_map(Value::from),
        1 => any::<f64>().prop_map(Value::from),
        8 => text().prop_map(Value::from),
    ];
    scalar.prop_recursive(3, 24, 4, move |inner| {
        let map = vec((key.clone(), inner.clone()), 0..4).prop_map(Map::from_iter);
        prop_oneof![vec(inner, 0..4).prop_map(Value::from), map.prop_map(Value::from)]
    })
}

fn root(key: BoxedStrategy<Key>) -> impl Strategy<Value = Map> {
    vec((key.clone(), value(key)), 0..5).prop_map(Map::from_iter)
}

fn pal(key: BoxedStrategy<Key>) -> impl Strategy<Value = Note> {
    let registers = vec((0x2C00..0x2C20_u32, any::<u32>()), 0..4).prop_map(Map::from_iter);
    (root(key), registers).prop_map(|(root, registers)| {
        let root = root.with("amdpal.pipelines", [Map::new().with(".registers", registers)]);
        Content::MsgPack(root).encode().unwrap()
    })
}

/// PAL metadata that a block can express.
pub fn pal_note() -> impl Strategy<Value = Note> {
    pal(yaml_key().boxed())
}

/// HSA metadata that a block can express.
pub fn hsa_note() -> impl Strategy<Value = Note> {
    (root(yaml_key().boxed()), text(), vec(text(), 0..3)).prop_map(|(other, name, printf)| {
        let mut metadata = Metadata::new(5, "gfx900").unwrap();
        (metadata.other, metadata.printf) = (other, Some(printf));
        metadata.kernels.push(Kernel::new(&name));
        metadata.into_note().unwrap()
    })
}

/// Any notes, with PAL metadata only at the end, where directives put it.
pub fn notes() -> impl Strategy<Value = Vec<Note>> {
    let known = prop_oneof![
        any::<[u32; 2]>().prop_map(Content::CodeObjectVersion),
        (any::<[u32; 3]>(), text(), text()).prop_map(|(version, vendor, architecture)| {
            Content::IsaVersion { version, vendor, architecture }
        }),
        text().prop_map(Content::IsaName),
        vec(text(), 0..3).prop_map(|lines| Content::HsaYaml(lines.join("\n") + "\n")),
    ];
    let raw = (select(&["AMD", "", "GNU", "A\"\n"][..]), 0..12_u32, vec(any::<u8>(), 0..40));
    let other = prop_oneof![
        known.prop_map(|content| content.encode().unwrap()),
        raw.prop_map(|(owner, note_type, payload)| Note::new(owner, note_type, payload)),
        hsa_note(),
    ];
    let pairs = vec(0..4_u32, 0..6).prop_map(|words| Content::PalLegacy(words).encode().unwrap());
    let pal = prop_oneof![pairs, pal(text().prop_map(Key::from).boxed())];
    (vec(other, 0..4), vec(pal, 0..3)).prop_map(|(other, pal)| [other, pal].concat())
}
