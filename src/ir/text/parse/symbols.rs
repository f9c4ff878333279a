//! The target, and the headings of global variables and functions.

use super::Parser;
use super::attributes::Gathered;
use super::lexer::{Kind, Name, Token};
use super::source_map::Offset;
use crate::Result;
use crate::ir::text::keywords;
use crate::ir::{
    Comdat, Function, FunctionId, Global, GlobalId, GlobalSymbol, Linkage, Type, Value,
};

/// What reading the rest of a symbol needs to know.
pub(super) enum Heading {
    Global { id: GlobalId, has_initializer: bool },
    Declaration,
    Definition { id: FunctionId, argument_names: Vec<Option<Token>> },
}

impl Parser<'_> {
    pub(super) fn target(&mut self) -> Result<()> {
        // LLVM 3.7 has no place for the name that later disassemblers start with.
        let is_file_name = self.eat_word("source_filename");
        let is_triple = !is_file_name && self.eat_word("target") && self.eat_word("triple");
        if !is_file_name && !is_triple && !self.eat_word("datalayout") {
            return Err(self.expected("`triple` or `datalayout`"));
        }
        self.expect('=')?;
        let text = self.string()?;
        if is_triple {
            self.module.triple = self.module.add_text(text);
        } else if !is_file_name {
            self.module.data_layout = self.module.add_text(text);
        }
        Ok(())
    }

    pub(super) fn define_comdat(&mut self) -> Result<()> {
        let (name, token) = self.defined_name()?;
        if name.stored().is_empty() {
            return Err(self.error(token.range(), "a comdat needs a name"));
        }
        self.expect_word("comdat")?;
        let selection = self.expect_keyword(&keywords::COMDAT_SELECTIONS)?;
        let comdat = Comdat { name: self.module.add_text(name.stored()), selection };
        let id = self.module.add(comdat);
        self.comdats.insert(name, id).map_or(Ok(()), |_| Err(self.redefined(token)))
    }

    /// Reads a symbol as far as is possible without knowing the others.
    pub(super) fn symbol_heading(&mut self) -> Result<Heading> {
        match self.token.kind {
            Kind::Global => self.global_heading(),
            _ => self.function_heading(),
        }
    }

    pub(super) fn finish_symbol(&mut self, heading: Heading) -> Result<()> {
        match heading {
            Heading::Global { id, has_initializer } => self.finish_global(id, has_initializer),
            Heading::Declaration => Ok(()),
            Heading::Definition { id, argument_names } => self.body(id, &argument_names),
        }
    }

    fn define_symbol(&mut self, token: Token, value: Value) -> Result<()> {
        let earlier = self.symbols.insert(token.name(self.text), value);
        earlier.map_or(Ok(()), |_| Err(self.redefined(token)))
    }

    pub(super) fn symbol(&self, token: Token) -> Result<Value> {
        let value = self.symbols.get(&token.name(self.text)).copied();
        value.ok_or_else(|| {
            self.undefined("the symbol", token)
                .with_help("a function needs a `declare` or a `define`")
        })
    }

    fn linkage(&mut self) -> GlobalSymbol {
        GlobalSymbol {
            linkage: self.eat_keyword(&keywords::LINKAGES).unwrap_or_default(),
            visibility: self.eat_keyword(&keywords::VISIBILITIES).unwrap_or(0),
            dll_storage: self.eat_keyword(&keywords::DLL_STORAGE).unwrap_or(0),
            ..GlobalSymbol::default()
        }
    }

    fn global_heading(&mut self) -> Result<Heading> {
        let (name, token) = self.defined_name()?;
        let linkage = keywords::LINKAGES.value(self.word());
        let has_initializer = !matches!(linkage, Some(Linkage::External | Linkage::ExternalWeak));
        let mut symbol = self.linkage();
        symbol.name = self.module.add_text(name.stored());
        let thread_local_mode = self.thread_local_mode()?;
        symbol.unnamed_address = self.eat_word("unnamed_addr");
        let address_space = self.address_space()?;
        let externally_initialized = self.eat_word("externally_initialized");
        let is_constant = match self.word() {
            "constant" => true,
            "global" => false,
            "alias" => return Err(self.not_in_dxil()),
            _ => return Err(self.expected("`global` or `constant`")),
        };
        self.advance();
        let ty = self.value_type()?;
        let pointer_type = self.intern_type(Type::Pointer { pointee: ty, address_space })?;
        let global = Global::new(symbol, ty, pointer_type, address_space);
        let id = self.module.add(Global {
            is_constant,
            thread_local_mode,
            externally_initialized,
            ..global
        });
        self.source_map.globals[id] = Some(Offset::new(token.start));
        self.define_symbol(token, Value::Global(id))?;
        Ok(Heading::Global { id, has_initializer })
    }

    fn thread_local_mode(&mut self) -> Result<u8> {
        if !self.eat_word("thread_local") {
            return Ok(0);
        }
        if !self.eat('(') {
            return Ok(1);
        }
        let mode = self.expect_keyword(&keywords::THREAD_LOCAL_MODES)?;
        self.expect(')').map(|()| mode)
    }

    fn finish_global(&mut self, id: GlobalId, has_initializer: bool) -> Result<()> {
        let Global { mut symbol, ty, .. } = self.module[id];
        if has_initializer {
            self.module[id].initializer = Some(self.constant(ty)?);
        }
        while self.eat(',') {
            if !self.placement(&mut symbol)? {
                return Err(self.expected("`align`, `section` or `comdat`"));
            }
        }
        self.module[id].symbol = symbol;
        Ok(())
    }

    /// Reads a section, a comdat or an alignment, if one comes next.
    fn placement(&mut self, symbol: &mut GlobalSymbol) -> Result<bool> {
        let mut token = self.token;
        if self.eat_word("align") {
            symbol.alignment = self.alignment()?;
        } else if self.eat_word("section") {
            let section = self.string()?;
            symbol.section = self.module.add_text(section);
        } else if self.eat_word("comdat") {
            let mut name = Name::Text(self.module[symbol.name].to_vec().into());
            if self.eat('(') {
                token = self.take(Kind::Comdat, "a comdat, such as `$name`")?;
                name = token.name(self.text);
                self.expect(')')?;
            }
            let comdat = self.comdats.get(&name).copied();
            symbol.comdat = Some(
                comdat.ok_or_else(|| self.error(token.range(), "this comdat is not defined"))?,
            );
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn function_heading(&mut self) -> Result<Heading> {
        let is_definition = self.word() == "define";
        let start = self.advance().start;
        let mut symbol = self.linkage();
        let calling_convention = self.calling_convention()?;
        let mut gathered = Gathered::default();
        self.slot_attributes(&mut gathered, 0)?;
        let (result_start, result) = (self.token.start, self.any_type()?);
        if let Type::Label | Type::Metadata | Type::Function { .. } = self.module[result] {
            return Err(self.unsuitable(result_start, "the type of a result", result));
        }
        let token = self.take(Kind::Global, "the function's name, such as `@main`")?;
        symbol.name = self.module.add_text(token.name(self.text).stored());

        let (mut argument_names, mut slot) = (Vec::new(), 0);
        let (parameters, variadic) = self.parameters(|parser| {
            let ty = parser.parameter_type()?;
            slot += 1;
            parser.slot_attributes(&mut gathered, slot)?;
            argument_names.push((parser.token.kind == Kind::Local).then(|| parser.advance()));
            Ok(ty)
        })?;
        symbol.unnamed_address = self.eat_word("unnamed_addr");
        let attributes = self.finish_attributes(gathered)?;
        while self.placement(&mut symbol)? {}
        if let "gc" | "prefix" | "prologue" | "personality" = self.word() {
            return Err(self.not_in_dxil());
        }

        let parameters = self.type_list(parameters)?;
        let ty = self.intern_type(Type::Function { result, parameters, variadic })?;
        let pointer_type = self.intern_type(Type::Pointer { pointee: ty, address_space: 0 })?;
        let id = self.module.add(Function::new(symbol, ty, pointer_type));
        self.module[id].attributes = attributes;
        self.module[id].calling_convention = calling_convention;
        self.source_map.functions[id] = Some(Offset::new(start));
        self.define_symbol(token, Value::Function(id))?;
        Ok(if is_definition {
            Heading::Definition { id, argument_names }
        } else {
            Heading::Declaration
        })
    }
}
