//! Metadata as LLVM 3.7 assembly.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use super::tree::Placeholder;
use super::{Metadata, Node, Symbol};
use crate::support::terminal::joined;

impl Metadata {
    /// The text to append to a module's assembly, with nodes numbered from `first_node`.
    ///
    /// `spell` gives a symbol with its type, such as `void (%Payload*)* @miss`. Where it gives
    /// `None`, a function is taken to be `void ()`, and a resource becomes an undefined pointer
    /// to a struct that the text defines.
    pub fn to_assembly(
        &self,
        first_node: u32,
        spell: impl Fn(&Symbol) -> Option<String>,
    ) -> String {
        let mut printer = Printer {
            metadata: self,
            spell: &spell,
            first_node: first_node.into(),
            numbers: HashMap::new(),
            nodes: String::new(),
            types: BTreeSet::new(),
        };
        let names: String = self
            .named()
            .map(|(name, nodes)| format!("!{name} = !{{{}}}\n", printer.list(nodes)))
            .collect();
        let types: String = printer.types.into_iter().map(definition).collect();
        let gap = if types.is_empty() { "" } else { "\n" };
        format!("{types}{gap}{names}\n{}", printer.nodes)
    }
}

impl fmt::Display for Metadata {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_assembly(0, |_| None))
    }
}

struct Printer<'a> {
    metadata: &'a Metadata,
    spell: &'a dyn Fn(&Symbol) -> Option<String>,
    first_node: u64,
    /// The number of each tuple so far, by its operands' text.
    numbers: HashMap<String, u64>,
    nodes: String,
    types: BTreeSet<Placeholder>,
}

impl Printer<'_> {
    fn list(&mut self, nodes: &[Node]) -> String {
        joined(nodes.iter().map(|node| self.operand(node)), ", ")
    }

    fn operand(&mut self, node: &Node) -> String {
        match node {
            Node::Null => "null".into(),
            Node::String(text) => format!("!{}", quoted(text.as_bytes())),
            Node::Bool(value) => format!("i1 {value}"),
            Node::I8(value) => format!("i8 {}", value.cast_signed()),
            Node::I32(value) => format!("i32 {}", value.cast_signed()),
            Node::I64(value) => format!("i64 {}", value.cast_signed()),
            // LLVM refuses a decimal that is not exact, but takes the bits of the equal double.
            Node::F32(value) => format!("float 0x{:016X}", f64::from(*value).to_bits()),
            Node::Bytes(bytes) => format!("[{} x i8] c{}", bytes.len(), quoted(bytes)),
            Node::Words(words) => {
                let each = words.iter().map(|word| format!("i32 {}", word.cast_signed()));
                format!("[{} x i32] [{}]", words.len(), joined(each, ", "))
            }
            Node::Symbol(symbol) => (self.spell)(symbol).unwrap_or_else(|| self.symbol(symbol)),
            Node::Tuple(operands) => {
                let operands = self.list(operands);
                let next = self.first_node + self.numbers.len() as u64;
                let number = self.numbers.entry(operands).or_insert_with_key(|operands| {
                    self.nodes += &format!("!{next} = !{{{operands}}}\n");
                    next
                });
                format!("!{number}")
            }
        }
    }

    fn symbol(&mut self, symbol: &Symbol) -> String {
        match symbol {
            Symbol::Function(name) => {
                let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
                match name.chars().all(is_plain) && name.starts_with(|c: char| !c.is_ascii_digit())
                {
                    true => format!("void ()* @{name}"),
                    false => format!("void ()* @{}", quoted(name.as_bytes())),
                }
            }
            Symbol::Resource(index) => {
                let placeholder = self.metadata.placeholders[*index];
                self.types.insert(placeholder);
                format!("%{}* undef", placeholder.struct_name())
            }
        }
    }
}

fn definition(placeholder: Placeholder) -> String {
    let scalar = match (placeholder.is_float, placeholder.bits) {
        (true, 16) => "half".into(),
        (true, 32) => "float".into(),
        (true, _) => "double".into(),
        (false, bits) => format!("i{bits}"),
    };
    let element = match placeholder.components {
        1 => scalar,
        count => format!("<{count} x {scalar}>"),
    };
    format!("%{} = type {{ {element} }}\n", placeholder.struct_name())
}

fn quoted(bytes: &[u8]) -> String {
    let spell = |&byte: &u8| match byte {
        b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    format!("\"{}\"", bytes.iter().map(spell).collect::<String>())
}
