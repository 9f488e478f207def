//! Writes outcomes straight into a byte buffer.

use crate::math::V;

#[derive(Default)]
pub struct Out(pub Vec<u8>);

impl Out {
    pub fn raw(&mut self, text: &str) -> &mut Self {
        self.0.extend_from_slice(text.as_bytes());
        self
    }

    pub fn int(&mut self, n: i64) -> &mut Self {
        serde_json::to_writer(&mut self.0, &n).expect("a buffer takes any write");
        self
    }

    pub fn flag(&mut self, on: bool) -> &mut Self {
        self.raw(if on { "true" } else { "false" })
    }

    pub fn point(&mut self, p: V) -> &mut Self {
        self.raw("[").int(p.x).raw(",").int(p.y).raw("]")
    }

    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) -> &mut Self {
        self.raw("[");
        for (i, item) in items.into_iter().enumerate() {
            if i > 0 {
                self.raw(",");
            }
            write(self, item);
        }
        self.raw("]")
    }

    pub fn points(&mut self, points: impl IntoIterator<Item = V>) -> &mut Self {
        self.list(points, |out, p| _ = out.point(p))
    }
}
