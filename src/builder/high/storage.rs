//! Variables, globals and group-shared memory.
//!
//! DXIL indexes only arrays of scalars with one dimension, so a type is split into its leaves, as
//! DXC splits it: `struct { float3 a; int b[4]; } x[10]` is a `[30 x float]` and a `[40 x i32]`.

use std::sync::Arc;

use smallvec::SmallVec;

use super::body::{Body, Data, Spill};
use super::copies::position_in_array;
use super::expr::{Expr, Form, Place};
use super::lvalue::{Cells, LValue, Leaf, Root};
use super::object_types::{ObjectForm, is_field};
use super::objects::ObjectType;
use super::places::each_leaf;
use super::shape::{self, code_type};
use crate::builder::dominance::FIRST_BLOCK;
use crate::builder::value::ValueList;
use crate::builder::{ModuleBuilder, Type, Value, Variable};
use crate::info::{DataType, ScalarType};
use crate::support::limits::data::VARIABLE_SCALARS;
use crate::support::wire::index;
use crate::{Error, Result};

/// A variable that all the functions of a module can reach, through [`Body::global`].
#[derive(Clone)]
pub struct Global {
    /// `None` after an error.
    lvalue: Option<LValue>,
}

impl std::fmt::Debug for Global {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let ty = self.lvalue.as_ref().map(|lvalue| &lvalue.ty);
        f.debug_struct("Global").field("ty", &ty).finish_non_exhaustive()
    }
}

/// Which parts of a variable need memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Memory {
    ForArrays,
    /// All, so that any can be indexed.
    Indexed,
    /// All, and a callee gets their addresses.
    Passed,
}

/// What one leaf of a type has to hold.
#[derive(Clone, Copy)]
pub(super) struct LeafType {
    scalar: ScalarType,
    pub(super) width: u32,
    /// The product of the lengths of the arrays around it, if there are any.
    elements: Option<u32>,
}

type LeafTypes = SmallVec<[LeafType; 4]>;

impl LeafType {
    pub(super) fn all_of(ty: &DataType) -> Result<LeafTypes> {
        fn append(ty: &DataType, elements: Option<u32>, leaves: &mut LeafTypes) {
            match ty {
                DataType::Array(array) => {
                    append(
                        &array.element,
                        Some(elements.unwrap_or(1).saturating_mul(array.length)),
                        leaves,
                    );
                }
                DataType::Struct(structure) => {
                    structure
                        .members
                        .iter()
                        .for_each(|member| append(&member.ty, elements, leaves));
                }
                _ => leaves.extend(ty.scalar().map(|scalar| LeafType {
                    scalar,
                    width: ty.scalar_count(),
                    elements,
                })),
            }
        }
        shape::check_sized(ty)?;
        VARIABLE_SCALARS.check(ty.scalar_count())?;
        let mut leaves = LeafTypes::new();
        append(ty, None, &mut leaves);
        Ok(leaves)
    }

    fn is_single(self) -> bool {
        self.width == 1 && self.elements.is_none()
    }

    /// The scalar, or the array of scalars, that memory holds it as.
    pub(super) fn memory_type(self, module: &mut ModuleBuilder) -> Type {
        let scalar = code_type(stored_as(self.scalar));
        if self.is_single() {
            scalar
        } else {
            module.array_type(scalar, self.width * self.elements.unwrap_or(1))
        }
    }

    /// The leaf whose memory has this address.
    pub(super) fn at(self, address: Value) -> Leaf {
        Leaf {
            width: self.width,
            keeps_order: false,
            cells: if self.is_single() { Cells::Single(address) } else { Cells::Array(address) },
        }
    }
}

fn stored_as(scalar: ScalarType) -> ScalarType {
    if scalar == ScalarType::Bool { ScalarType::U32 } else { scalar }
}

/// As in DXC, each is named by the members that lead to it. A linker pairs them by that.
fn name_leaves(ty: &DataType, name: &str, names: &mut Vec<String>) {
    match ty {
        DataType::Array(array) => name_leaves(&array.element, name, names),
        DataType::Struct(structure) => {
            for (at, member) in structure.members.iter().filter(|it| is_field(it)).enumerate() {
                name_leaves(&member.ty, &format!("{name}.{at}"), names);
            }
        }
        _ => names.push(name.into()),
    }
}

impl Global {
    /// A variable that the threads of a group share. It starts undefined.
    #[track_caller]
    pub fn group_shared(module: &mut ModuleBuilder, name: &str, ty: impl Into<DataType>) -> Self {
        Self::new(module, "group_shared", name, ty.into(), ModuleBuilder::group_shared)
    }

    /// Like [`group_shared`](Self::group_shared), but no library that is linked with this one sees it.
    #[track_caller]
    pub fn local_group_shared(
        module: &mut ModuleBuilder,
        name: &str,
        ty: impl Into<DataType>,
    ) -> Self {
        Self::new(module, "local_group_shared", name, ty.into(), ModuleBuilder::local_group_shared)
    }

    /// Group-shared memory that [`Body::dispatch_mesh`] takes without a copy, whole or in part.
    #[track_caller]
    pub fn group_shared_payload(
        module: &mut ModuleBuilder,
        name: &str,
        ty: impl Into<DataType>,
    ) -> Self {
        let lvalue = module.attempt_outer("group_shared_payload", |module| {
            let ty = ObjectType::new(module, &ty.into(), ObjectForm::Scalar)?;
            let pointer = module.group_shared(name, ty.structure);
            Ok(ty.at(pointer))
        });
        Self { lvalue }
    }

    /// A variable that each thread has its own copy of, like HLSL's `static`. It starts as zeros.
    #[track_caller]
    pub fn private(module: &mut ModuleBuilder, name: &str, ty: impl Into<DataType>) -> Self {
        Self::new(module, "private", name, ty.into(), |module, name, ty| {
            module.global(name, Value::zero(ty))
        })
    }

    #[track_caller]
    fn new(
        module: &mut ModuleBuilder,
        method: &'static str,
        name: &str,
        ty: DataType,
        declare: fn(&mut ModuleBuilder, &str, Type) -> Value,
    ) -> Self {
        let leaves = module.attempt_outer(method, |module| {
            let types = LeafType::all_of(&ty)?;
            let mut names = Vec::new();
            name_leaves(&ty, name, &mut names);
            let leaves = types.iter().zip(names).map(|(leaf, name)| {
                let ty = leaf.memory_type(module);
                // Libraries that share the variable must agree, and DXC's keep the order.
                Leaf {
                    keeps_order: module.info.is_library(),
                    ..leaf.at(declare(module, &name, ty))
                }
            });
            Ok(leaves.collect())
        });
        Self { lvalue: leaves.map(|leaves| LValue::of_leaves(ty, leaves)) }
    }
}

/// Variables.
impl Body<'_> {
    /// A variable of the function. It starts undefined, and keeps its value around a loop.
    #[track_caller]
    pub fn variable(&self, ty: impl Into<DataType>) -> Place {
        self.locate("variable", || self.allocate(ty.into(), Memory::ForArrays))
    }

    /// Has a new variable read as zero, whatever an earlier iteration left in it. An array is filled
    /// only if some element may be read before it is stored.
    #[cfg(feature = "hlsl")]
    pub(crate) fn unset(&self, variable: Place) {
        self.attempt("unset", || {
            let lvalue = self.lvalue(variable)?;
            let is_in_loop = self.emit(|f| f.variables.is_in_loop());
            let Root::Storage { leaves, .. } = &lvalue.root else { return Ok(()) };
            for (leaf, ty) in leaves.iter().zip(LeafType::all_of(&lvalue.ty)?) {
                self.emit(|f| match &leaf.cells {
                    Cells::Variables(variables) if is_in_loop => {
                        let zero = Value::zero(code_type(ty.scalar));
                        variables.iter().for_each(|&variable| f.set(variable, zero));
                    }
                    // The passes know that store, and replace it.
                    &Cells::Array(address) => f.store(address, Value::UNDEFINED),
                    Cells::Variables(_) | Cells::Single(_) => {}
                });
            }
            Ok(())
        });
    }

    /// A variable that is given this value here.
    #[track_caller]
    pub fn variable_with(&self, initial: impl Into<Expr>) -> Place {
        self.locate("variable_with", || {
            let initial = initial.into();
            let variable = self.allocate(self.ty(initial)?, Memory::ForArrays)?;
            self.assign(&variable, initial).map(|()| variable)
        })
    }

    /// A place that holds this value, to be indexed and read but never written.
    ///
    /// If the value is constant, that is a table which the module holds once.
    #[track_caller]
    pub fn indexable(&self, value: impl Into<Expr>) -> Place {
        self.locate("indexable", || self.spilled(value.into()))
    }

    /// A variable that the threads of a group share, and that only this function uses.
    #[track_caller]
    pub fn group_shared(&self, name: &str, ty: impl Into<DataType>) -> Place {
        self.locate("group_shared", || {
            let ty = ty.into();
            self.lvalue(self.global(&self.emit(|f| Global::group_shared(f.module, name, ty))))
        })
    }

    /// Like [`Global::private`], but it starts as this constant.
    #[track_caller]
    pub fn private_global(&self, name: &str, initial: impl Into<Expr>) -> Global {
        let lvalue = self.attempt("private_global", || {
            let Data { ty, scalars } = self.data(initial.into(), None)?;
            let leaves = self.initialized(&ty, &scalars, |module, position, contents| {
                module.global(&format!("{name}.{position}"), contents)
            })?;
            Ok(LValue::of_leaves(ty, leaves))
        });
        Global { lvalue }
    }

    /// The place of a variable of the module.
    #[track_caller]
    pub fn global(&self, global: &Global) -> Place {
        self.locate("global", || {
            let lvalue = global.lvalue.clone();
            let lvalue =
                lvalue.ok_or_else(|| Error::invalid("the global belongs to another module"))?;
            LeafType::all_of(&lvalue.ty)?
                .iter()
                .try_for_each(|leaf| self.code_type(leaf.scalar).map(drop))?;
            Ok(lvalue)
        })
    }

    pub(super) fn allocate(&self, ty: DataType, memory: Memory) -> Result<LValue> {
        let leaves = LeafType::all_of(&ty)?.into_iter().map(|leaf| {
            let scalar = self.code_type(leaf.scalar)?;
            if memory == Memory::ForArrays && leaf.elements.is_none() && leaf.width <= 16 {
                let variables =
                    self.emit(|f| (0..leaf.width).map(|_| f.variable(scalar)).collect());
                return Ok(Leaf {
                    width: leaf.width,
                    keeps_order: false,
                    cells: Cells::Variables(variables),
                });
            }
            let address = self.emit(|f| {
                let ty = leaf.memory_type(f.module);
                f.alloca(ty)
            });
            if let Some(elements) = leaf.elements.filter(|_| memory != Memory::Passed) {
                self.follow_copies(address, index(elements * leaf.width));
            }
            Ok(leaf.at(address))
        });
        Ok(LValue::of_leaves(ty, leaves.collect::<Result<_>>()?))
    }

    /// Somewhere that holds a value, so that it can be indexed. An earlier copy serves again
    /// wherever it is certain to have been made.
    pub(super) fn spilled(&self, value: Expr) -> Result<LValue> {
        let id = if let Form::Computed(id) = value.0 { Some(id) } else { None };
        let earlier = id.and_then(|id| self.tables.borrow().spills.get(&id).cloned());
        if let Some(Spill { copy, block }) = earlier
            && self.emit(|f| f.dominance.dominates_current(block))
        {
            return Ok(copy);
        }
        let data = self.data(value, None)?;
        let spill = if data.scalars.iter().all(|scalar| scalar.is_constant()) {
            Spill { copy: self.table_of(data)?, block: FIRST_BLOCK }
        } else {
            let copy = self.allocate(data.ty, Memory::Indexed)?;
            self.write(&copy, &data.scalars)?;
            Spill { copy, block: self.emit(|f| f.current) }
        };
        self.tables.borrow_mut().spills.extend(id.map(|id| (id, spill.clone())));
        Ok(spill.copy)
    }

    fn table_of(&self, Data { ty, scalars }: Data) -> Result<LValue> {
        let key = Data { ty: ty.clone(), scalars };
        let known = self.tables.borrow().constant_tables.get(&key).cloned();
        let leaves = known.map_or_else(|| self.constant_table(&ty, &key.scalars), Ok)?;
        self.tables.borrow_mut().constant_tables.insert(key, Arc::clone(&leaves));
        Ok(LValue::of_leaves(ty, leaves))
    }

    fn constant_table(&self, ty: &DataType, scalars: &[Value]) -> Result<Arc<[Leaf]>> {
        self.initialized(ty, scalars, |module, _, table| {
            module.constant_global(&format!("table.{}", module.symbols.all.len()), table)
        })
    }

    /// Leaves that start with constants. `declare` takes a leaf's position and its array.
    fn initialized(
        &self,
        ty: &DataType,
        mut scalars: &[Value],
        declare: impl Fn(&mut ModuleBuilder, usize, Value) -> Value,
    ) -> Result<Arc<[Leaf]>> {
        let types = LeafType::all_of(ty)?;
        let mut contents = vec![Vec::new(); types.len()];
        each_leaf(&LValue::of_leaves(ty.clone(), [].into()), &mut |part| {
            let own = scalars.split_off(..shape::count(&part.ty)).unwrap_or_default();
            if let Root::Storage { leaf, .. } = part.root {
                contents[leaf].extend(own.iter().map(|&scalar| match part.ty.scalar() {
                    Some(ScalarType::Bool) => {
                        u32::from(self.integer_constant(scalar) == Some(1)).into()
                    }
                    _ => scalar,
                }));
            }
            Ok(())
        })?;
        let leaves = types.into_iter().zip(contents).enumerate().map(|(at, (leaf, contents))| {
            self.emit(|f| {
                let leaf = LeafType { elements: leaf.elements.or(Some(1)), ..leaf };
                let ty = leaf.memory_type(f.module);
                let table = f.module.aggregate(ty, contents);
                leaf.at(declare(f.module, at, table))
            })
        });
        Ok(leaves.collect())
    }

    pub(super) fn read_storage(&self, lvalue: &LValue) -> Result<ValueList> {
        let scalar = shape::scalar_of(&lvalue.ty)?;
        let Some(variables) = variables_of(lvalue) else {
            let load =
                |address| self.converted(self.emit(|f| f.load(address)), stored_as(scalar), scalar);
            let load_all = || Ok(self.storage_addresses(lvalue)?.into_iter().map(load).collect());
            return self.read_through_copy(lvalue, load_all);
        };
        Ok(self.read_components(lvalue, |offset| self.emit(|f| f.get(variables[offset]))))
    }

    pub(super) fn write_storage(&self, lvalue: &LValue, scalars: &[Value]) -> Result<()> {
        let Some(variables) = variables_of(lvalue) else {
            let scalar = shape::scalar_of(&lvalue.ty)?;
            self.forget_copy(lvalue);
            for (address, &value) in self.storage_addresses(lvalue)?.into_iter().zip(scalars) {
                let value = self.converted(value, scalar, stored_as(scalar));
                self.emit(|f| f.store(address, value));
            }
            return Ok(());
        };
        self.write_components(
            lvalue,
            scalars,
            |offset| self.emit(|f| f.get(variables[offset])),
            |offset, value| self.emit(|f| f.set(variables[offset], value)),
        );
        Ok(())
    }

    /// The address of each component of a scalar, vector or matrix.
    pub(super) fn storage_addresses(&self, lvalue: &LValue) -> Result<Vec<Value>> {
        if let Root::Storage { leaves, leaf, .. } = &lvalue.root
            && let Cells::Single(address) = leaves[*leaf].cells
        {
            return Ok(vec![address; shape::count(&lvalue.ty)]);
        }
        let (array, first) = position_in_array(lvalue)
            .ok_or_else(|| Error::invalid("a variable of a function has no address"))?;
        let base = self.sum_of(first.terms);
        let addresses = lvalue.component_offsets().map(|component| {
            let position = self.offset_by(base, first.constant + component);
            self.emit(|f| f.element_pointer(array, [position]))
        });
        Ok(addresses.collect())
    }
}

fn variables_of(lvalue: &LValue) -> Option<&[Variable]> {
    let Root::Storage { leaves, leaf, .. } = &lvalue.root else { return None };
    match &leaves[*leaf].cells {
        Cells::Variables(variables) => Some(variables),
        _ => None,
    }
}
