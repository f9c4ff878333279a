//! The module: one arena for each kind of thing, indexed through the module itself.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Index, IndexMut};

use super::Arena;
use super::intern::Interned;
use super::{
    Argument, ArgumentId, Attachment, Attribute, Attributes, Block, BlockId, Comdat, Constant,
    FastSet, Frame, Function, Global, Id, Instruction, List, Metadata, MetadataId, MetadataKind,
    NamedMetadata, Notes, SlotAttributes, SourceLoc, SourceLocId, Type, TypeId, Value,
};

/// A name or a string: `module[text]` is its bytes, which need not be UTF-8.
pub(crate) type Text = List<u8>;

/// Something that a module has an arena of.
pub(crate) trait Stored: Sized {
    fn arena(module: &Module) -> &Arena<Self>;
    fn arena_mut(module: &mut Module) -> &mut Arena<Self>;
}

macro_rules! module_with_arenas {
    ($($(#[$meta:meta])* $vis:vis $field:ident: $item:ty,)+) => {
        /// An LLVM 3.7 module, which is what DXIL is.
        #[derive(Clone)]
        pub struct Module {
            /// Read from bitcode of a later LLVM. It has no bodies and cannot be written.
            pub(crate) is_modern: bool,
            /// Read in outline, so it cannot be written.
            pub(crate) is_outline: bool,
            pub(crate) triple: Text,
            pub(crate) data_layout: Text,
            pub(crate) named_metadata: Vec<NamedMetadata>,
            pub(crate) interned: Option<Box<Interned>>,
            /// The location that new instructions get.
            pub(crate) current_source: Option<SourceLocId>,
            /// See [`Module::mark_precise`].
            pub(crate) precise_marks: FastSet<Value>,
            pub(crate) debug: Option<Box<super::debug::Tables>>,
            $($(#[$meta])* $vis $field: Arena<$item>,)+
        }

        impl Module {
            pub(crate) fn empty() -> Self {
                Self {
                    is_modern: false,
                    is_outline: false,
                    triple: Text::EMPTY,
                    data_layout: Text::EMPTY,
                    named_metadata: Vec::new(),
                    interned: None,
                    current_source: None,
                    precise_marks: FastSet::default(),
                    debug: None,
                    $($field: Arena::default(),)+
                }
            }

            /// The bytes that the arenas take.
            pub(crate) fn memory(&self) -> usize {
                0 $(+ self.$field.memory())+
            }
        }

        $(impl Stored for $item {
            #[inline]
            fn arena(module: &Module) -> &Arena<Self> {
                &module.$field
            }

            #[inline]
            fn arena_mut(module: &mut Module) -> &mut Arena<Self> {
                &mut module.$field
            }
        })+
    };
}

module_with_arenas! {
    pub(crate) types: Type,
    pub(crate) globals: Global,
    pub(crate) functions: Function,
    /// Those of function bodies too. Equal constants may have different handles.
    pub(crate) constants: Constant,
    pub(crate) metadata: Metadata,
    /// Those of all functions, so that one side table serves a whole module.
    pub(crate) instructions: Instruction,
    pub(crate) blocks: Block,
    pub(crate) arguments: Argument,
    pub(crate) attribute_lists: Attributes,
    pub(crate) metadata_kinds: MetadataKind,
    pub(crate) comdats: Comdat,
    pub(crate) notes: Notes,
    pub(crate) source_locations: SourceLoc,
    pub(crate) frames: Frame,
    // What lists are runs of.
    pub(crate) bytes: u8,
    pub(crate) numbers: u64,
    pub(crate) operands: Value,
    pub(crate) type_ids: TypeId,
    pub(crate) argument_ids: ArgumentId,
    pub(crate) block_ids: BlockId,
    pub(crate) metadata_operands: Option<MetadataId>,
    pub(crate) attributes: Attribute,
    pub(crate) slot_attributes: SlotAttributes,
    pub(crate) attachments: Attachment,
}

impl Module {
    /// Whether this came from bitcode of today's LLVM, of which only the triple, the symbols,
    /// the functions' attributes and the metadata are read.
    pub(crate) fn is_modern(&self) -> bool {
        self.is_modern
    }

    /// Appends an item as it is. Types, constants and metadata have `intern_*` methods too.
    #[inline]
    pub(crate) fn add<T: Stored>(&mut self, item: T) -> Id<T> {
        T::arena_mut(self).push(item)
    }

    #[inline]
    pub(crate) fn add_list<T: Stored>(&mut self, items: impl IntoIterator<Item = T>) -> List<T> {
        T::arena_mut(self).extend(items)
    }

    pub(crate) fn add_text(&mut self, text: impl AsRef<[u8]>) -> Text {
        self.bytes.extend(text.as_ref().iter().copied())
    }

    /// The text with any bytes that are not UTF-8 replaced. `self[text]` is exact.
    pub(crate) fn text(&self, text: Text) -> Cow<'_, str> {
        String::from_utf8_lossy(&self[text])
    }

    pub(crate) fn triple(&self) -> Cow<'_, str> {
        self.text(self.triple)
    }

    pub(crate) fn set_triple(&mut self, triple: &str) {
        self.triple = self.add_text(triple);
    }

    pub(crate) fn data_layout(&self) -> Cow<'_, str> {
        self.text(self.data_layout)
    }

    pub(crate) fn set_data_layout(&mut self, layout: &str) {
        self.data_layout = self.add_text(layout);
    }
}

impl<T: Stored> Index<Id<T>> for Module {
    type Output = T;

    #[inline]
    fn index(&self, id: Id<T>) -> &T {
        &T::arena(self)[id]
    }
}

impl<T: Stored> IndexMut<Id<T>> for Module {
    #[inline]
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        &mut T::arena_mut(self)[id]
    }
}

impl<T: Stored> Index<List<T>> for Module {
    type Output = [T];

    #[inline]
    fn index(&self, list: List<T>) -> &[T] {
        &T::arena(self)[list]
    }
}

impl<T: Stored> IndexMut<List<T>> for Module {
    #[inline]
    fn index_mut(&mut self, list: List<T>) -> &mut [T] {
        &mut T::arena_mut(self)[list]
    }
}

/// A summary: the arenas would say little, at great length.
impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let globals = self.globals.iter().map(|(_, global)| global.symbol.name);
        let functions = self.functions.iter().map(|(_, function)| function.symbol.name);
        let named_metadata = self.named_metadata.iter().map(|named| named.name);
        let text = |name| self.text(name);
        f.debug_struct("Module")
            .field("triple", &self.triple())
            .field("globals", &globals.map(text).collect::<Vec<_>>())
            .field("functions", &functions.map(text).collect::<Vec<_>>())
            .field("named_metadata", &named_metadata.map(text).collect::<Vec<_>>())
            .field("instructions", &self.instructions.len())
            .finish_non_exhaustive()
    }
}
