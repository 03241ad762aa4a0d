//! NumPy's arrays as slices, and errors that name a row of one.

use crate::errors::get_cause;
use bytemuck::Pod;
use numpy::{
    Element, PyArray1, PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn, PyReadwriteArrayDyn,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use raygeom::{Map, MapError, MapPoint, MapPose};
use std::fmt::Display;

pub type Vector<'py, T> = Bound<'py, PyArray1<T>>;
pub type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

const OVERLAP: &str =
    "an array is being written to by another query, or is both an input and the output";

pub fn read<'py, T: Element>(array: &Array<'py, T>) -> PyResult<PyReadonlyArrayDyn<'py, T>> {
    array.try_readonly().map_err(|_| PyValueError::new_err(OVERLAP))
}

pub fn write<'py, T: Element>(array: &Array<'py, T>) -> PyResult<PyReadwriteArrayDyn<'py, T>> {
    array.try_readwrite().map_err(|_| PyValueError::new_err(OVERLAP))
}

/// What is wrong with one row of an argument.
#[derive(Debug)]
pub struct RowError {
    pub row: usize,
    argument: &'static str,
    cause: String,
}

impl RowError {
    #[cold]
    pub fn new(argument: &'static str, row: usize, cause: impl Display) -> Self {
        Self { row, argument, cause: cause.to_string() }
    }
}

impl From<RowError> for PyErr {
    fn from(RowError { row, argument, cause }: RowError) -> Self {
        PyValueError::new_err(format!("{argument}: row {row}: {cause}"))
    }
}

pub type RowResult<T> = Result<T, RowError>;

/// An argument that has a value for each row, or one for all of them.
#[derive(Clone, Copy)]
pub struct Column<'a, T> {
    name: &'static str,
    values: &'a [T],
}

impl<'a, T: Pod> Column<'a, T> {
    pub fn new<E: Element + Pod>(
        name: &'static str,
        array: &'a PyReadonlyArrayDyn<'_, E>,
    ) -> PyResult<Self> {
        let values = bytemuck::try_cast_slice(array.as_slice()?);
        Ok(Self {
            name,
            values: values
                .map_err(|_| PyValueError::new_err(format!("{name}: it has the wrong shape")))?,
        })
    }

    pub fn all(&self) -> &'a [T] {
        self.values
    }

    fn own_row(&self, row: usize) -> usize {
        if self.values.len() == 1 { 0 } else { row }
    }

    #[inline]
    pub fn get(&self, row: usize) -> T {
        self.values[self.own_row(row)]
    }

    /// Attributes an error to a row.
    #[inline]
    pub fn check<V>(&self, row: usize, result: Result<V, MapError>) -> RowResult<V> {
        result.map_err(|error| RowError::new(self.name, self.own_row(row), get_cause(error)))
    }
}

impl Column<'_, [f64; 2]> {
    #[inline]
    pub fn get_point<'m>(&self, row: usize, map: &'m Map) -> RowResult<MapPoint<'m>> {
        self.check(row, map.locate(self.get(row)))
    }
}

impl Column<'_, [f64; 3]> {
    #[inline]
    pub fn get_pose<'m>(&self, row: usize, map: &'m Map) -> RowResult<MapPose<'m>> {
        let [x, y, heading] = self.get(row);
        self.check(row, map.locate([x, y]).and_then(|point| MapPose::new(point, heading)))
    }
}
