use std::io;

use super::cell::Cell;

pub(super) trait Renderer {
    fn row(&mut self, cells: &[Cell]) -> io::Result<()>;
    fn finish(self: Box<Self>) -> io::Result<()>;
}
