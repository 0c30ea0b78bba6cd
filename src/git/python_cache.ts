/** Python writes these beside all code that it runs, and a young project does not ignore them yet. */
export const PYTHON_CACHE = /(?:^|\/)__pycache__\//;
export const PYTHON_CACHE_PATHSPEC = ":(top,glob)**/__pycache__/**";
