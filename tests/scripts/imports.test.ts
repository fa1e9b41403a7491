import { expect, test } from 'vitest';
import { typeScriptImports, wrongImports } from '../../scripts/imports.js';
import { rustImports } from '../../scripts/rust-imports.js';

const CRATE = {
  'lib.rs': 'mod low;\nmod high;\npub use high::{Top, part::Piece as Alias};',
  'low/mod.rs': 'mod a;\nmod b;\npub use a::A;\npub(crate) use b::B;\npub struct Shared;',
  'low/a.rs': 'use super::{B, Shared};\nuse std::fmt;\npub struct A;',
  'low/b.rs': 'pub struct B;',
  'high/mod.rs': 'pub mod part;\nuse crate::low::{self, A};\npub struct Top(low::B);',
  'high/part.rs': 'pub struct Piece;',
};
const inRust = (changes: object) =>
  wrongImports(rustImports(new Map(Object.entries({ ...CRATE, ...changes }))), ['low', 'high', 'lib.rs']);

test('Rust that imports only downwards passes, whatever its comments, strings and tests say', () => {
  expect(inRust({})).toEqual([]);
  const text = `/// See [crate::Top].\nconst A: (char, &str) = ('"', "crate::Top");\npub struct B;
#[cfg(test)]\nmod tests {\n    use crate::Top;\n}`;
  expect(inRust({ 'low/b.rs': text })).toEqual([]);
});

test.each([
  ['a use', 'use crate::high::part::Piece;'],
  ['a nested use', 'use crate::{\n    high::{part::{Piece as P}},\n};'],
  ['a name that lib.rs re-exports', 'use crate::Alias;'],
  ['a path in an expression', 'fn f() { super::super::high::part::Piece::new(); }'],
  ['a re-export of everything', 'pub use crate::high::part::*;'],
])('Rust that imports upwards by %s fails', (_, text) => {
  expect(inRust({ 'low/b.rs': `${text}\npub struct B;` })).toEqual(['low/b.rs imports high/part.rs, above it']);
});

test('a public path may be kept by a re-export from above, as long as nothing below uses it', () => {
  const kept = { 'low/mod.rs': `${CRATE['low/mod.rs']}\npub use crate::high::part::Piece;` };
  expect(inRust(kept)).toEqual([]);
  expect(inRust({ ...kept, 'low/b.rs': 'pub struct B(super::Piece);' })).toEqual([
    'low/b.rs imports high/part.rs, above it',
  ]);
});

test('a circle of Rust files fails, also through the re-exports of their folder', () => {
  expect(inRust({ 'low/b.rs': 'use super::A;\npub struct B;' })).toEqual(['a circle: low/a.rs > low/b.rs > low/a.rs']);
});

const inTypeScript = (files: object) =>
  wrongImports(typeScriptImports(new Map(Object.entries(files))), ['low', 'high']);

test('TypeScript may import downwards only, and not in a circle', () => {
  const files = { 'low/a.ts': '', 'low/b.ts': "import './a.js';", 'high/c.tsx': "export * from '../low/b.js';" };
  expect(inTypeScript(files)).toEqual([]);
  expect(inTypeScript({ ...files, 'low/d.ts': "await import('../high/c.js');" })).toEqual([
    'low/d.ts imports high/c.tsx, above it',
  ]);
  expect(inTypeScript({ ...files, 'low/a.ts': "import type { B } from './b.js';" })).toEqual([
    'a circle: low/a.ts > low/b.ts > low/a.ts',
  ]);
});

test('a new folder must be given its place', () => {
  expect(inTypeScript({ 'new/a.ts': '' })).toEqual(['new is not among the layers of scripts/imports.js']);
});
