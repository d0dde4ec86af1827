#pragma once

// The catalogue's stages as Markdown, for docs/strategies.md.
void print_catalogue_tables(void);
