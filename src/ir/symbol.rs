//! Global variables and functions.

use super::body::Chain;
use super::{
    Alignment, Attachment, AttributesId, Block, Id, List, Module, Text, Type, TypeId, Value,
};

pub(crate) type GlobalId = Id<Global>;
pub(crate) type FunctionId = Id<Function>;
pub(crate) type ArgumentId = Id<Argument>;

coded_enum! {
    #[derive(Default)]
    pub(crate) enum Linkage {
        #[default]
        External = 0,
        Appending = 2,
        Internal = 3,
        ExternalWeak = 7,
        Common = 8,
        Private = 9,
        AvailableExternally = 12,
        WeakAny = 16,
        WeakOdr = 17,
        LinkOnceAny = 18,
        LinkOnceOdr = 19,
    }
}

/// What global variables and functions have in common.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GlobalSymbol {
    /// Empty in an outline.
    pub(crate) name: Text,
    pub(crate) linkage: Linkage,
    pub(crate) alignment: Alignment,
    pub(crate) unnamed_address: bool,
    // These mean nothing to Direct3D, and are only kept.
    pub(crate) section: Text,
    pub(crate) comdat: Option<Id<Comdat>>,
    pub(crate) visibility: u8,
    pub(crate) dll_storage: u8,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Comdat {
    pub(crate) name: Text,
    pub(crate) selection: u8,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Global {
    pub(crate) symbol: GlobalSymbol,
    /// The type of what it holds.
    pub(crate) ty: TypeId,
    /// Its type as an operand.
    pub(crate) pointer_type: TypeId,
    pub(crate) address_space: u32,
    pub(crate) is_constant: bool,
    pub(crate) initializer: Option<Value>,
    pub(crate) thread_local_mode: u8,
    pub(crate) externally_initialized: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Function {
    pub(crate) symbol: GlobalSymbol,
    /// Always a [`Type::Function`].
    pub(crate) ty: TypeId,
    /// Its type as an operand.
    pub(crate) pointer_type: TypeId,
    pub(crate) attributes: Option<AttributesId>,
    /// Whether it has a body, even one that was not read.
    pub(crate) is_definition: bool,
    /// Empty unless the body was read.
    pub(crate) arguments: List<ArgumentId>,
    pub(super) blocks: Chain<Block>,
    pub(crate) attachments: List<Attachment>,
    pub(crate) calling_convention: u16,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Argument {
    pub(crate) ty: TypeId,
    pub(crate) name: Text,
}

impl Global {
    pub(crate) fn new(
        symbol: GlobalSymbol,
        ty: TypeId,
        pointer_type: TypeId,
        address_space: u32,
    ) -> Self {
        Self {
            symbol,
            ty,
            pointer_type,
            address_space,
            is_constant: false,
            initializer: None,
            thread_local_mode: 0,
            externally_initialized: false,
        }
    }
}

impl Function {
    pub(crate) fn new(symbol: GlobalSymbol, ty: TypeId, pointer_type: TypeId) -> Self {
        Self {
            symbol,
            ty,
            pointer_type,
            attributes: None,
            is_definition: false,
            arguments: List::EMPTY,
            blocks: Chain::default(),
            attachments: List::EMPTY,
            calling_convention: 0,
        }
    }
}

impl Module {
    /// Declares an external variable that holds a `ty`. Set the rest through `self[id]`.
    pub(crate) fn add_global(&mut self, name: &str, ty: TypeId, address_space: u32) -> GlobalId {
        let symbol = GlobalSymbol { name: self.add_text(name), ..GlobalSymbol::default() };
        let pointer_type = self.intern_type(Type::Pointer { pointee: ty, address_space });
        self.add(Global::new(symbol, ty, pointer_type, address_space))
    }

    /// Declares an external function of the function type `ty`.
    pub(crate) fn add_function(&mut self, name: &str, ty: TypeId) -> FunctionId {
        let symbol = GlobalSymbol { name: self.add_text(name), ..GlobalSymbol::default() };
        let pointer_type = self.intern_type(Type::Pointer { pointee: ty, address_space: 0 });
        self.add(Function::new(symbol, ty, pointer_type))
    }

    /// Makes the function a definition, with an argument for each parameter and no blocks yet.
    pub(crate) fn start_body(&mut self, function: FunctionId) {
        let start = self.argument_ids.len();
        if let Type::Function { parameters, .. } = self[self[function].ty] {
            for &ty in &self.type_ids[parameters] {
                self.argument_ids.push(self.arguments.push(Argument { ty, name: Text::EMPTY }));
            }
        }
        self[function].arguments = self.argument_ids.since(start);
        self[function].is_definition = true;
    }

    #[inline]
    pub(crate) fn function_name(&self, function: FunctionId) -> &[u8] {
        &self[self[function].symbol.name]
    }
}
