# All that you write here is treated as public: take it from a codebook or a form, never from the rows.
# What you leave empty is learned privately, out of the same budget.
#   type:     category, integer, number or date; text is a category whose digits never become numbers
#   min, max: bounds of an integer, a number or a date (as 2020-12-31)
#   levels:   every value of a category, as [a, b, c]; for other types, words such as [NA]
#   blanks:   true if cells may be empty
version: 1
columns:
  "shop": {type: , min: , max: , levels: , blanks: }
  "code": {type: integer, min: 0, max: 9, levels: , blanks: }
  "share": {type: , min: , max: , levels: , blanks: }
  "flag": {type: , min: , max: , levels: , blanks: }
  "day": {type: date, format: "%Y-%m-%d", min: , max: , levels: , blanks: }
