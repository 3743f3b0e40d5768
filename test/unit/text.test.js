import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { infoOf, load, save, scratch } from '../support/files';

const read = (content, name = 'a.csv') => load(scratch({ [name]: content })(name));

describe('a text matrix', () => {
  it.each([
    ['commas', '1.5,2,3\n4,-5e1,6\n'],
    ['spaces after commas', '1.5, 2, 3\n4, -5e1, 6'],
    ['aligned columns', '  1.5    2  3\n    4 -50.  6\n'],
    ['tabs and CRLF', '1.5\t2\t3\r\n4\t-50\t6\r\n'],
    ['semicolons and decimal commas', '1,5;2;3\n4;-5,0E1;6\n'],
    ['spaces and decimal commas', '1,5 2 3\n4 -50,0 6\n'],
    ['quotes', '"1,5","2","3"\n"4","-50","6"\n'],
    ['a byte-order mark and a header', '\ufeffa,b,c\n1.5,2,3\n4,-50,6\n'],
    ['a title above the header', 'Scan 12, second try\n\na;b;c\n1.5;2;3\n4;-50;6\n'],
    ['empty rows', '\n1.5,2,3\n,,\n\n4,-50,6\n,,\n'],
    ['empty columns at the right', '1.5,2,3,,\n4,-50,6,,\n'],
    ['comments', '# made by hand\n1.5 2 3 # first\n% aside\n4 -50 6\n'],
  ])('is read with %s', async (_, content) =>
    expect(await read(content, 'A.TXT')).toMatchObject({
      shape: [2, 3],
      samples: Float64Array.of(1.5, 2, 3, 4, -50, 6),
    }),
  );

  it('has missing values where cells are empty or say so', async () =>
    expect([...(await read('NaN,,-Inf\n1,#N/A,inf')).samples]).toEqual([
      NaN,
      NaN,
      -Infinity,
      1,
      NaN,
      Infinity,
    ]));

  it.each([
    ['1,2,3\n4,5\n', 'line 2 has 2 values'],
    ['1,2\n4,5,6\n', 'line 2 has 3 values'],
    ['1,2\n3,x\n', 'line 2, column 2: "x" is not a number'],
    ['1..0,2\n3,4\n', 'line 1 may be a header or a row'],
    ['(1),(2)\n(3),4\n5,6\n', 'line 1 may be a header or a row'],
    ['1,2\n#DIV/0!,4\n', '"#DIV/0!" is not a number'],
    ['1,5;1.250\n', '"1.250" is not a number'],
    [',0,1\n0,5,6\n1,7,8\n', 'column numbers'],
    ['a,1\nb,2\n', 'column of labels'],
    ['1,250\t3\n2,500\t4\n', 'decimals or thousands'],
    ['\n\n', 'no numbers'],
    [Buffer.from('1,2', 'utf16le'), 'UTF-8'],
  ])('is refused, with the cause, for %j', (content, cause) =>
    expect(read(content)).rejects.toThrow(cause),
  );

  it('returns any float64 values exactly', () => {
    const at = scratch();
    return fc.assert(
      fc.property(
        fc.float64Array({ minLength: 6, maxLength: 6 }),
        fc.constantFrom('a.csv', 'a.tsv', 'a.txt'),
        fc.constantFrom(1, 2, 6),
        async (values, name, rows) => {
          await save(at(name), infoOf('YX', [rows, 6 / rows], 'float64'), values);
          expect(await load(at(name))).toMatchObject({
            shape: [rows, 6 / rows],
            samples: values,
          });
        },
      ),
    );
  });

  it('keeps its header and layout, with nothing that a spreadsheet would run', async () => {
    const at = scratch({ 'a.csv': 'depth;=SUM(A2)\n1,5;2\n' });
    const { samples, ...info } = await load(at('a.csv'));
    await save(at('b.csv'), info, samples);
    expect(readFileSync(at('b.csv'), 'utf8')).toBe("depth;'=SUM(A2)\n1,5;2\n");
  });
});
