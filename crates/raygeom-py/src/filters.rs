//! What a query sees.

use crate::arrays::{Column, RowResult};
use crate::world::World;
use numpy::PyReadonlyArrayDyn;
use pyo3::prelude::*;
use raygeom::MapQuery;
use std::borrow::Cow;

/// The mask, the indices to ignore, whether touching is allowed, whether to skip what a query starts in,
/// and the number of workers.
#[derive(FromPyObject)]
pub struct Filters(Option<u64>, Option<Vec<i64>>, bool, bool, Option<usize>);

impl Filters {
    pub fn workers(&self) -> Option<usize> {
        self.4
    }

    #[inline]
    pub fn create_query<'a>(&self, world: &'a World) -> RowResult<MapQuery<'a>> {
        let mut filters = raygeom::Filters::default();
        (filters.layers, filters.allow_touch, filters.skip_inside) = (self.0, self.2, self.3);
        for (row, &index) in self.1.iter().flatten().enumerate() {
            filters.exclude.extend(world.get_id(index, "ignore", row)?);
        }
        Ok(world.map.query_with(&filters))
    }
}

/// The `exclude` argument: for each row, an item that the row does not see, or -1.
pub type Exclude<'py> = Option<PyReadonlyArrayDyn<'py, i64>>;

/// What each row of a call sees.
pub struct RowQueries<'a> {
    world: &'a World,
    query: MapQuery<'a>,
    exclude: Option<Column<'a, i64>>,
}

impl<'a> RowQueries<'a> {
    pub fn new(world: &'a World, filters: &Filters, exclude: &'a Exclude<'_>) -> PyResult<Self> {
        let exclude = exclude.as_ref().map(|array| Column::new("exclude", array)).transpose()?;
        Ok(Self { world, query: filters.create_query(world)?, exclude })
    }

    /// True if every row has the same query.
    pub fn are_alike(&self) -> bool {
        self.exclude.is_none_or(|exclude| exclude.all().len() == 1)
    }

    #[inline]
    pub fn get(&self, row: usize) -> RowResult<Cow<'_, MapQuery<'a>>> {
        let Some(index) = self.exclude.map(|column| column.get(row)).filter(|&index| index != -1)
        else {
            return Ok(Cow::Borrowed(&self.query));
        };
        let id = self.world.get_id(index, "exclude", row)?;
        Ok(Cow::Owned(id.into_iter().fold(self.query.clone(), MapQuery::excluding)))
    }
}
