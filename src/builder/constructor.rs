//! The function that initializes a library's globals.

use super::function::FunctionBuilder;
use super::module::ModuleBuilder;
use super::owner::ensure;
use super::tables::Linkage;
use super::value::Type;
use crate::info::names::CONSTRUCTORS;
use crate::ir::{self, ConstantKind};

/// LLVM's default.
const PRIORITY: u64 = 65_535;

impl ModuleBuilder {
    /// Declares and starts a library's one constructor, which a linker calls before each entry
    /// that it takes from another library.
    #[track_caller]
    pub fn define_constructor(&mut self, name: &str) -> FunctionBuilder<'_> {
        let function = self.declare(name, Linkage::Local, Type::VOID, &[]);
        self.attempt("define_constructor", |module| {
            let is_first = module.ir.constructors().next().is_none();
            ensure(module.info.is_library() && is_first, || {
                "only a library has a constructor, and only one".into()
            })?;
            let address = module.address(module.owner.index_of(function.0, "function", "module")?);
            let (word, byte) = (module.ty(Type::I32)?, module.ty(Type::I8)?);
            let data = module.pointer(byte, 0);
            let ir = &mut module.ir;
            let fields = ir.add_list([word, address.ty, data]);
            let element = ir.intern_type(ir::Type::Struct { name: None, packed: false, fields });
            let list = ir.intern_type(ir::Type::Array { element, length: 1 });
            let no_data = ir.intern_constant(data, ConstantKind::Null);
            let members = [ir.intern_integer(32, PRIORITY), address.value, no_data];
            let members = ir.add_list(members);
            let only = ir.intern_constant(element, ConstantKind::Aggregate(members));
            let elements = ir.add_list([only]);
            let contents = ir.intern_constant(list, ConstantKind::Aggregate(elements));
            let global = ir.add_global(CONSTRUCTORS, list, 0);
            ir[global].symbol.linkage = ir::Linkage::Appending;
            ir[global].initializer = Some(contents);
            Ok(())
        });
        self.define(function)
    }
}
