//! Reads LLVM 3.7 assembly into a module.
//!
//! Anything may be used before it is defined, so the text is not read from top to bottom.
//! [`statements`] first finds where each top-level statement starts, skipping bodies. The kinds
//! of statement are then read in an order in which each needs only those before it:
//!
//! 1. the names of types and the numbers of metadata nodes, which get their handles;
//! 2. the target, the bodies of types, comdats and attribute groups;
//! 3. the headings of global variables and functions;
//! 4. metadata;
//! 5. initializers and function bodies.
//!
//! Only within a body is anything used before it has a handle: see [`locals`].

mod attributes;
mod constants;
mod cursor;
mod debug_nodes;
mod function;
mod instruction;
mod lexer;
mod locals;
mod memory;
mod metadata;
mod source_map;
mod statements;
mod symbols;
mod types;

pub(crate) use source_map::TextLines;

use self::lexer::{Kind, Name, Token};
use self::locals::Locals;
use self::statements::{Statement, Subject};
use crate::ir::{
    AttributesId, Comdat, FastMap, Id, MetadataId, MetadataKind, Module, TypeId, Value,
};
use crate::support::limits::text::SOURCE_BYTES;
use crate::{Error, Result};

/// A module, and where its items stand in the text.
pub(crate) struct Parsed {
    pub(crate) module: Module,
    pub(crate) source_map: TextLines,
}

pub(crate) fn parse(text: &str) -> Result<Parsed> {
    let mut parsed = parse_without_lines(text)?;
    parsed.source_map.find_lines(text);
    Ok(parsed)
}

pub(super) fn parse_module(text: &str) -> Result<Module> {
    parse_without_lines(text).map(|parsed| parsed.module)
}

fn parse_without_lines(text: &str) -> Result<Parsed> {
    SOURCE_BYTES.check(text.len())?;
    let mut parser = Parser::new(text);
    match parser.module() {
        Ok(()) => Ok(Parsed { module: parser.module, source_map: parser.source_map }),
        Err(error) => Err(later_syntax(text).unwrap_or(error)),
    }
}

/// Text for a later LLVM fails in many ways, of which this is the one cause worth telling.
fn later_syntax(text: &str) -> Option<Error> {
    const LATER_WORDS: [&str; 12] = [
        "ptr",
        "poison",
        "noundef",
        "dso_local",
        "local_unnamed_addr",
        "memory",
        "immarg",
        "willreturn",
        "mustprogress",
        "fneg",
        "freeze",
        "splat",
    ];
    let word = |token: &Token| (token.kind == Kind::Word).then(|| &text[token.range()]);
    let mut later = lexer::tokens(text)
        .filter(|token| word(token).is_some_and(|word| LATER_WORDS.contains(&word)));
    let first = later.next()?;
    let token = [first].into_iter().chain(later).find(|token| word(token) == Some("ptr"));
    let token = token.unwrap_or(first);
    let message =
        format!("`{}` is the syntax of today's LLVM, and DXIL is LLVM 3.7", &text[token.range()]);
    let help = "write LLVM 3.7's syntax, with typed pointers such as `float*`, or have LLVM's \
                DirectX back end turn the module into DXIL";
    Some(Error::wrong_format(message).with_help(help).at_text(text, token.range()))
}

struct Parser<'t> {
    text: &'t str,
    /// The next token, which has not been taken yet.
    token: Token,
    /// Where the last token that was taken ends.
    taken_end: usize,
    depth: usize,
    /// The place in the text at which memory was last measured.
    measured_at: usize,
    module: Module,
    source_map: TextLines,
    /// Each of [`types::COMMON`], once it has been seen.
    common_types: [Option<TypeId>; types::COMMON.len()],
    /// The numbers that have been seen, by their type and spelling.
    literals: FastMap<(TypeId, &'t str), Value>,
    structs: FastMap<Name<'t>, TypeId>,
    symbols: FastMap<Name<'t>, Value>,
    comdats: FastMap<Name<'t>, Id<Comdat>>,
    groups: FastMap<Name<'t>, AttributesId>,
    nodes: FastMap<Name<'t>, MetadataId>,
    metadata_kinds: FastMap<Name<'t>, Id<MetadataKind>>,
    locals: Locals<'t>,
}

impl<'t> Parser<'t> {
    fn new(text: &'t str) -> Self {
        Self {
            text,
            token: lexer::token_at(text, 0),
            taken_end: 0,
            depth: 0,
            measured_at: 0,
            module: Module::empty(),
            source_map: TextLines::default(),
            common_types: Default::default(),
            literals: FastMap::default(),
            structs: FastMap::default(),
            symbols: FastMap::default(),
            comdats: FastMap::default(),
            groups: FastMap::default(),
            nodes: FastMap::default(),
            metadata_kinds: FastMap::default(),
            locals: Locals::default(),
        }
    }

    fn module(&mut self) -> Result<()> {
        let statements = self.statements()?;
        self.declare_metadata_kinds();
        for statement in &statements {
            self.seek(statement.start)?;
            match statement.subject {
                Subject::Type => self.declare_struct()?,
                Subject::Node => self.declare_node()?,
                _ => {}
            }
        }
        self.read_each(&statements, Subject::Target, Self::target)?;
        self.read_each(&statements, Subject::Type, Self::define_struct)?;
        self.read_each(&statements, Subject::Comdat, Self::define_comdat)?;
        self.read_each(&statements, Subject::Attributes, Self::define_attribute_group)?;

        let mut headings = Vec::new();
        for statement in statements.iter().filter(|statement| statement.subject == Subject::Symbol)
        {
            self.seek(statement.start)?;
            headings.push((self.symbol_heading()?, self.token.start, statement));
        }
        self.read_each(&statements, Subject::Node, Self::define_node)?;
        self.read_each(&statements, Subject::NamedMetadata, Self::define_named_metadata)?;
        for (heading, rest, statement) in headings {
            self.seek(rest)?;
            self.finish_symbol(heading)?;
            self.expect_end_of(statement)?;
        }
        Ok(())
    }

    fn read_each(
        &mut self,
        statements: &[Statement],
        subject: Subject,
        read: fn(&mut Self) -> Result<()>,
    ) -> Result<()> {
        for statement in statements.iter().filter(|statement| statement.subject == subject) {
            self.seek(statement.start)?;
            read(self)?;
            self.expect_end_of(statement)?;
        }
        Ok(())
    }

    fn expect_end_of(&self, statement: &Statement) -> Result<()> {
        match self.token.start == statement.end {
            true => Ok(()),
            false => Err(self.expected(statements::ANY_STATEMENT)),
        }
    }
}
