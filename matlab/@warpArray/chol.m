function [r, varargout] = chol(a, varargin)
    % CHOL  Cholesky factor.
    %   R = CHOL(A) is upper triangular, and CHOL(A, 'lower') lower. [R, P] = CHOL(A) has P = 0 if A
    %   is positive definite, and otherwise goes to the host.
    is_lower = nargin == 2 && strcmpi(varargin{1}, 'lower');
    if nargout < 3 && (nargin == 1 || is_lower || (nargin == 2 && strcmpi(varargin{1}, 'upper')))
        source = a;
        if is_lower
            source = a';
        end
        [definite, r] = invoke('chol', source);
        if definite
            r = triu(r);
            if is_lower
                r = r';
            end
            varargout = {0};
            return
        elseif nargout < 2
            error('warpmex:domain', 'chol: the matrix is not positive definite. [R, p] = chol(A) tells where.');
        end
    end
    [r, varargout{1:nargout - 1}] = on_host('chol', a, varargin{:});
end
