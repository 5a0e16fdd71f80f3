/* Products and inverses of small matrices. */
#ifndef MPM_MATH_MATRIX_H
#define MPM_MATH_MATRIX_H

#include "math/tensor.h"

/* m + factor n */
MPM_INLINE matrix matrix_plus(const matrix* m, scalar factor, const matrix* n) {
  matrix sum;
  FOR_AXES(a) {
    FOR_AXES(b) {
      sum.at[a][b] = m->at[a][b] + factor * n->at[a][b];
    }
  }
  return sum;
}

MPM_INLINE matrix matrix_product(const matrix* m, const matrix* n) {
  matrix product;
  FOR_AXES(a) {
    FOR_AXES(b) {
      product.at[a][b] = real_splat(S(-0.0));
      FOR_AXES(c) {
        product.at[a][b] += m->at[a][c] * n->at[c][b];
      }
    }
  }
  return product;
}

MPM_INLINE real matrix_norm_squared(const matrix* m) {
  real sum = real_splat(S(-0.0));
  FOR_AXES(a) {
    FOR_AXES(b) {
      sum += m->at[a][b] * m->at[a][b];
    }
  }
  return sum;
}

MPM_INLINE real matrix_cofactor(const matrix* m, int a, int b) {
#if MPM_DIM == 2
  return a == b ? m->at[1 - a][1 - b] : -m->at[1 - a][1 - b];
#else
  return m->at[(a + 1) % 3][(b + 1) % 3] * m->at[(a + 2) % 3][(b + 2) % 3] -
         m->at[(a + 1) % 3][(b + 2) % 3] * m->at[(a + 2) % 3][(b + 1) % 3];
#endif
}

MPM_INLINE matrix matrix_inverse(const matrix* m) {
  real determinant = real_splat(S(-0.0));
  FOR_AXES(b) {
    determinant += m->at[0][b] * matrix_cofactor(m, 0, b);
  }
  const real factor = S(1) / determinant;
  matrix inverse;
  FOR_AXES(a) {
    FOR_AXES(b) {
      inverse.at[a][b] = factor * matrix_cofactor(m, b, a);
    }
  }
  return inverse;
}

#endif
