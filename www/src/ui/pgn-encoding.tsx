import type { PgnWarning } from 'endgame-tablebase';
import { Select } from './controls';
import { plural } from './format';

const ENCODINGS = {
  '': 'Recognise it',
  'utf-8': 'Unicode (UTF-8)',
  'utf-16le': 'Unicode (UTF-16)',
  'windows-1252': 'Western (Windows-1252)',
  'windows-1250': 'Central European (Windows-1250)',
  'windows-1251': 'Cyrillic (Windows-1251)',
  'koi8-r': 'Cyrillic (KOI8-R)',
  ibm866: 'Cyrillic (DOS)',
  'windows-1253': 'Greek (Windows-1253)',
  'windows-1254': 'Turkish (Windows-1254)',
  'windows-1255': 'Hebrew (Windows-1255)',
  'windows-1256': 'Arabic (Windows-1256)',
  'windows-1257': 'Baltic (Windows-1257)',
  'windows-1258': 'Vietnamese (Windows-1258)',
  gb18030: 'Chinese (GB 18030)',
  big5: 'Chinese (Big5)',
  shift_jis: 'Japanese (Shift JIS)',
  'euc-kr': 'Korean (EUC-KR)',
};

const WARNINGS_SHOWN = 3;

/** Chooses the library's `encoding` option for a PGN file. */
export function EncodingField(props: { value: string | undefined; onChange: (encoding: string | undefined) => void }) {
  return (
    <Select<string>
      label="Encoding of the file"
      options={ENCODINGS}
      value={props.value ?? ''}
      onChange={(encoding) => props.onChange(encoding || undefined)}
    />
  );
}

/** Shows what the library had to say about a PGN file. */
export function PgnWarnings({ warnings }: { warnings: PgnWarning[] }) {
  if (warnings.length === 0) return null;
  const more = warnings.length - WARNINGS_SHOWN;
  return (
    <div class="notice" role="note">
      {warnings.slice(0, WARNINGS_SHOWN).map(({ message }) => (
        <p key={message}>
          {message.replace('give its encoding with the encoding option', 'choose the encoding of the file')}
        </p>
      ))}
      {more > 0 && (
        <p>
          There {more === 1 ? 'is' : 'are'} {plural(more, 'more note')} like these.
        </p>
      )}
    </div>
  );
}
