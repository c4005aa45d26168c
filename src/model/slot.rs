//! A trial's state is a row of whole numbers. A slot is one of them, with the type that it holds.

use std::marker::PhantomData;

/// By default it holds a count, which is also how the engines see every slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot<T = i64>(u32, PhantomData<T>);

pub type Flag = Slot<bool>;

impl<T> Slot<T> {
    pub(super) fn at(index: usize) -> Self {
        Slot(index as u32, PhantomData)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Without its type, to list it beside slots of other types.
    pub fn raw(self) -> Slot {
        Slot(self.0, PhantomData)
    }
}

/// What a slot can hold. The value that is stored as 0 is the empty one: scratch slots begin
/// with it, and a gate that holds it is shut.
pub trait Stored: Copy {
    fn number(self) -> i64;

    /// Panics unless `number` is that of a value.
    fn of(number: i64) -> Self;
}

impl Stored for i64 {
    fn number(self) -> i64 {
        self
    }

    fn of(number: i64) -> Self {
        number
    }
}

/// A place in a list, such as a table's column.
impl Stored for usize {
    fn number(self) -> i64 {
        self as i64
    }

    fn of(number: i64) -> Self {
        number.try_into().expect("a place is not negative")
    }
}

impl Stored for bool {
    fn number(self) -> i64 {
        self.into()
    }

    fn of(number: i64) -> Self {
        assert!(number == 0 || number == 1, "a flag was raised or lowered twice");
        number == 1
    }
}

/// Defines an enum that a slot can hold. Its first value is the empty one.
macro_rules! stored_enum {
    ($(#[$doc:meta])* pub enum $name:ident { $($value:ident),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($value),* }

        impl $crate::model::Stored for $name {
            fn number(self) -> i64 {
                self as i64
            }

            fn of(number: i64) -> Self {
                [$(Self::$value),*][number as usize]
            }
        }
    };
}
pub(crate) use stored_enum;
