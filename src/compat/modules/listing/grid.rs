//! Rules and columns, as Environment Modules draws them.

use unicode_width::UnicodeWidthStr;

/// The blanks between two columns.
const GAP: usize = 2;

/// A line of dashes with a title in its middle.
pub fn titled_rule(title: &str, width: usize) -> String {
    let room = width.saturating_sub(title.width() + 2);
    let left = (room / 2).max(1);
    let right = room.saturating_sub(left).max(1);
    format!("{} {title} {}\n", "-".repeat(left), "-".repeat(right))
}

/// Lays the cells out down as many columns as fit.
pub fn columns(cells: &[String], width: usize) -> String {
    let lengths: Vec<usize> = cells.iter().map(|cell| cell.width()).collect();
    let (rows, widths) = layout(&lengths, width);
    let mut text = String::new();
    for row in 0..rows {
        for (at, column_width) in (row..cells.len()).step_by(rows).zip(&widths) {
            text.push_str(&cells[at]);
            text.push_str(&" ".repeat(column_width.saturating_sub(lengths[at])));
        }
        text.push('\n');
    }
    text
}

/// The number of rows, and the width of each column.
fn layout(lengths: &[usize], width: usize) -> (usize, Vec<usize>) {
    let shortest = lengths.iter().min().copied().unwrap_or_default();
    let most = lengths.len().min(width / (shortest + GAP));
    for count in (2..=most).rev() {
        let rows = lengths.len().div_ceil(count);
        let widest = |column: &[usize]| column.iter().max().copied().unwrap_or_default() + GAP;
        let mut widths: Vec<usize> = lengths.chunks(rows).map(widest).collect();
        *widths.last_mut().expect("there are cells") -= GAP;
        if widths.iter().sum::<usize>() <= width {
            return (rows, widths);
        }
    }
    (lengths.len(), vec![0])
}
